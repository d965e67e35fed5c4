# Copy this file to tiercel.yaml, set `cloud` and `bus.urls`, and run ./tiercel check-config.
# Every other value is the default. docs/settings.md describes them all.

cloud: mycloud                  # a name in clouds.yaml; leave it out to use the OS_* variables

bus:
  urls:                         # Nova's transport_url, and each cell's if it has its own
    - rabbit://tiercel:secret@127.0.0.1:5672/
  topic: tiercel                # Tiercel's entry in [oslo_messaging_notifications] topics
  exchange: nova
  cinder-exchange: openstack
  quorum-queues: false
  listen-only: false            # true publishes nothing, not even pings
  ping-every: 5s
  pings-per-second: 30
  # shared-topic: true          # if something else drains the topic
  # ca-file: rabbit-ca.pem

api:
  calls-per-second: 20
  timeout: 30s
  list-every: 5m

audit:
  every: 10m

data-dir: ./data

http:
  listen: 127.0.0.1:9474        # beyond loopback it needs a login and TLS: see docs/access.md
  # public-url: https://tiercel.example.org:9474
  # tls: {cert: tiercel.crt, key: tiercel.key}
  # keystone: {project: admin}
  # tokens: [{name: prometheus, role: viewer, token-file: prometheus.token}]

detection:
  # slow-after: {stop: 10m}     # an operation named here keeps this deadline; the others are learned
  learning: {enabled: true, least: 3m, most: 2h}
  build-slots: 1                # the least max_concurrent_builds of any compute

repairs:
  default: propose              # off, propose or auto
  # finish-stop: auto           # each kind can have its own mode
  redeliver: off                # publishes a lost cast again; the default does not cover it
  per-minute: 10
  max-intent-age: 15m
  brake: {requests: 20, services: 5}
  wedged-for: 60s               # before a wedged service is restarted
  restarts: {limit: 3, window: 1h, back-off: 10s}
  evacuations: 8                # at once

shared-storage: false           # or true, or the hosts whose disks outlive them: ["compute-*"]

# Without a fence device, a host is never fenced and its servers are never evacuated.
# fencing:
#   agent: fence_ipmilan
#   timeout: 30s
#   options: {username: admin, password: "secret", lanplus: 1}
#   hosts:
#     compute-1: {options: {ip: 192.0.2.11}}
#     compute-2: {options: {ip: 192.0.2.12}}

# Where the software in stacks calls: see docs/stacks.md.
# stacks:
#   gateway: {listen: "0.0.0.0:9477", url: "http://192.0.2.10:9477"}

# Servers of these flavors may bid, and are slowed while the price is higher: see docs/spot.md.
# spot:
#   flavors:
#     small: {min-price: 0.076, max-price: 0.084, min-cap: 10}
#   source: api                 # or file, or capacity

# webhooks:
#   - url: https://alerts.example.org/tiercel
#     format: standard          # or alertmanager, or slack
#     severities: [critical, warning]

# Without these, Tiercel runs Kafka and ZooKeeper inside its own process. See docs/external.md.
# kafka:
#   bootstrap-servers: kafka-1:9093,kafka-2:9093,kafka-3:9093
#   tls: {ca-file: ca.pem}
#   sasl: {mechanism: scram-sha-512, username: tiercel, password-file: kafka.password}
#   spies:
#     sasl: {mechanism: scram-sha-512, username: spies, password-file: spies.password}
# zookeeper:
#   connect: zk-1:2281,zk-2:2281,zk-3:2281
#   tls: {ca-file: ca.pem, cert: tiercel.pem}
#   sasl: {username: tiercel, password-file: zookeeper.password}
