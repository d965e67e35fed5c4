# Settings for `tiercel drill` on a staging cloud whose services are systemd units. See ../drill.md.
cloud: staging                  # an administrator's entry in clouds.yaml

server:
  host: compute-1               # each server starts here
  image: cirros
  network: private
  flavor: m1.tiny
  larger-flavor: m1.small

services:                       # `program` is the name, unless given
  rabbitmq: {host: controller}
  mariadb: {host: controller}
  keystone: {host: controller}
  glance-api: {host: controller}
  placement: {host: controller}
  neutron-server: {host: controller}
  cinder-api: {host: controller}
  cinder-volume: {host: controller}
  nova-api: {host: controller}
  nova-conductor: {host: controller}
  nova-scheduler: {host: controller}
  compute-1: {host: compute-1, program: nova-compute}
  compute-2: {host: compute-2, program: nova-compute}

proxies:                        # `protocol` is http, unless given
  - {service: rabbitmq, protocol: amqp, listen: "192.0.2.9:5672", to: "192.0.2.10:5672"}
  - {service: mariadb, protocol: mysql, listen: "192.0.2.9:3306", to: "192.0.2.10:3306"}
  - {service: keystone, listen: "192.0.2.9:5000", to: "192.0.2.10:5000"}
  - {service: glance-api, listen: "192.0.2.9:9292", to: "192.0.2.10:9292"}
  - {service: placement, listen: "192.0.2.9:8778", to: "192.0.2.10:8778"}
  - {service: neutron-server, listen: "192.0.2.9:9696", to: "192.0.2.10:9696"}
  - {service: cinder-api, listen: "192.0.2.9:8776", to: "192.0.2.10:8776"}
  - {service: nova-api, listen: "192.0.2.9:8774", to: "192.0.2.10:8774"}

hooks:                          # lines of sh, run in this file's folder; the scripts are yours
  divert: ./point-services-at 192.0.2.9
  restore: ./point-services-at 192.0.2.10
  crash: ssh "$DRILL_HOST" systemctl kill --signal=KILL "$DRILL_PROGRAM"
  start: ssh "$DRILL_HOST" systemctl start "$DRILL_PROGRAM"
  freeze: ssh "$DRILL_HOST" systemctl freeze "$DRILL_PROGRAM"
  thaw: ssh "$DRILL_HOST" systemctl thaw "$DRILL_PROGRAM"
  state: ./state-of "$DRILL_HOST" "$DRILL_PROGRAM"
  hang: ssh "$DRILL_HOST" systemctl freeze libvirtd
  unhang: ./thaw-libvirtd-and-count-its-callers "$DRILL_HOST"
  guests: |
    for host in compute-1 compute-2; do
      ids=$(ssh "$host" virsh list --uuid) || exit 1
      for id in $ids; do echo "$host $id"; done
    done
  who: ./owner-of-connection "$DRILL_ADDRESS" "$DRILL_PORT"

answer-within: 30s
settle: 150s

faults:                         # any that is left out has its usual time
  receiver-freeze: [20s, 70s]
  broker-crash: off
