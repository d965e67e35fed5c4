# Tiercel on its demo cloud, with Kafka, ZooKeeper, Prometheus and Grafana. See docs/installing.md.
#
#   docker compose up --build --detach
#   docker compose exec tiercel cat /tokens/operator      # to sign in at http://127.0.0.1:9474
name: tiercel

services:
  kafka:
    image: apache/kafka:4.1.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes:
      - kafka:/var/lib/kafka/data
    restart: unless-stopped

  zookeeper:
    image: zookeeper:3.9
    environment:
      ZOO_AUTOPURGE_PURGEINTERVAL: 1
    volumes:
      - zookeeper:/data
      - zookeeper-log:/datalog
    restart: unless-stopped

  tiercel:
    build: .
    entrypoint: [/compose/start]
    command: [demo, --config, /compose/demo.yaml]
    depends_on: [kafka, zookeeper]
    ports:
      - 127.0.0.1:9474:9474
    volumes:
      - ./packaging/compose:/compose:ro
      - tiercel:/var/lib/tiercel
      - tokens:/tokens
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    depends_on: [tiercel]
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./packaging/compose/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./dashboards/prometheus/rules.yml:/etc/prometheus/rules.yml:ro
      - prometheus:/prometheus
      - tokens:/tokens:ro
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      PROMETHEUS_URL: http://prometheus:9090
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /var/lib/grafana/dashboards/tiercel/cloud.json
    depends_on: [prometheus]
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - ./dashboards/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./dashboards/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./dashboards/grafana:/var/lib/grafana/dashboards/tiercel:ro
    restart: unless-stopped

volumes:
  kafka:
  zookeeper:
  zookeeper-log:
  tiercel:
  tokens:
  prometheus:
