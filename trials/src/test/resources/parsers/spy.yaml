host: compute-1
data-dir: spy
listen: 0.0.0.0:9475
advertise: ["10.0.0.5:9475"]
heartbeat-every: 1s
log: {mode: pessimistic, max-size: 64MiB}
discover: true
watch:
  libvirt: {pid-file: /run/libvirtd.pid}
  mariadb: {pattern: "^/usr/sbin/(mariadbd|mysqld)"}
  rabbitmq: {text: "-s rabbit boot"}
restart:
  nova-compute: {command: [systemctl, restart, nova-compute]}
  libvirt: true
end-guests: false
