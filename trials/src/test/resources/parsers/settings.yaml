cloud: lab
bus: {urls: ["rabbit://u:p@192.0.2.1:5672/"], topic: tiercel, ping-every: 5s, pings-per-second: 30, quorum-queues: true}
api: {calls-per-second: 20, timeout: 30s}
data-dir: ./data
http: {listen: "127.0.0.1:9474"}
kafka: {bootstrap-servers: ["kafka-1:9092", "[2001:db8::1]:9092"]}
zookeeper: {connect: "zk-1:2181,zk-2/tiercel"}
detection: {slow-after: {create: 5m}, learning: {least: 1m, most: 20m}}
audit: {every: 10m}
repairs: {default: propose, brake: {requests: 20}}
shared-storage: ["compute-*"]
fencing: {agent: fence_ipmilan, hosts: {compute-1: {options: {ip: 192.0.2.9}}}}
webhooks: [{url: "https://example.org/hook", format: slack}]
stacks: {gateway: {listen: "0.0.0.0:9477", url: "http://192.0.2.10:9477"}}
spot:
  flavors: {small: {min-price: 0.076, max-price: 0.084, min-cap: 12.5%}}
  capacity: {plenty: 60%, scarce: 5, every: 1m}
  lapse-after: 30s
  webhooks: [{url: "http://127.0.0.1:9/spot"}]
