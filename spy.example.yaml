# The settings of one host's spy. docs/spies.md explains them.
# Check a copy with: tiercel spy --check --config spy.yaml
# A relative path starts from this file's folder.

# What "tiercel enrol compute-1" wrote. Without a pass, the spy reports to a Tiercel on the same machine.
pass: compute-1.pass

# Nova's name for this host. With a pass, it is the pass's.
#host: compute-1

#data-dir: /var/lib/tiercel-spy/spy/compute-1

# Where other spies probe this one, and the addresses at which they are told to.
#listen: 0.0.0.0:9475
#advertise: [10.0.0.5:9475]

#heartbeat-every: 1s

#log:
#  mode: pessimistic   # or optimistic, which does not wait for the disk
#  max-size: 64MiB

# OpenStack's own processes are found unasked. Name any others.
#discover: true
#watch:
#  libvirt: {pid-file: /run/libvirtd.pid}
#  mariadb: {pattern: "^/usr/sbin/(mariadbd|mysqld)"}
#  rabbitmq: {text: "-s rabbit boot"}

# The only layers that Tiercel may restart on this host.
#restart:
#  nova-compute: {command: [systemctl, restart, nova-compute]}
#  libvirt: true       # by the systemd unit or the container that it ran in

# Whether Tiercel may end the guest of a server that has been deleted.
#end-guests: false

# How Tiercel may cap the CPU of spot servers here: off, cgroups or libvirt.
#cap-guests: "off"
