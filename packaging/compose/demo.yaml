kafka: {bootstrap-servers: "kafka:9092"}
zookeeper: {connect: "zookeeper:2181"}

http:
  listen: 0.0.0.0:9474
  allow-plain: true             # The port is published on the host's loopback alone.
  tokens:
    - {name: operator, role: operator, token-file: /tokens/operator}
    - {name: prometheus, role: viewer, token-file: /tokens/prometheus}
