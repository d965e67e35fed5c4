heat_template_version: 2018-08-31

description: >-
  A database, three application servers and a balancer. All five boot at once. The scripts only write
  the settings that real software would be started with, in shop.conf under the home folder.

parameters:
  image: {type: string, description: With cloud-init and curl.}
  flavor: {type: string, default: small}
  network: {type: string, default: private, description: From which the guests' gateway can be reached.}

resources:
  db_port:
    type: OS::Neutron::Port
    properties: &on_network {network: {get_param: network}}
  db:
    type: OS::Nova::Server
    properties:
      <<: &small {image: {get_param: image}, flavor: {get_param: flavor}}
      networks: [{port: {get_resource: db_port}}]
    metadata:
      tiercel:
        placement: [{together: db_and_disk}, {apart: front_and_back, soft: true}]
        software:
          database:
            provides: [db_address]
            secrets: [db_password]
            env: {address: {get_attr: [db_port, fixed_ips, 0, ip_address]}}
            start: |
              [ -s ~/password ] || head -c 18 /dev/urandom | base64 >~/password
              echo "listen $address" >~/shop.conf
              provide db_address "$address"
              provide db_password "$(cat ~/password)"
  db_disk:
    type: OS::Cinder::Volume
    properties: {size: 1}
    metadata: {tiercel: {placement: [{together: db_and_disk}]}}
  db_attachment:
    type: OS::Cinder::VolumeAttachment
    properties: {instance_uuid: {get_resource: db}, volume_id: {get_resource: db_disk}}

  app1_port: {type: OS::Neutron::Port, properties: *on_network}
  app1:
    type: OS::Nova::Server
    properties: {<<: *small, networks: [{port: {get_resource: app1_port}}]}
    metadata:
      tiercel:
        placement: &apart [{apart: apps, by: host}]
        software:
          shop:
            <<: &shop
              needs: [db_address, db_password]
              provides: [app_address]
              start: |
                echo "database shop:$db_password@$db_address" >~/shop.conf
                provide app_address "$address"
            env: {address: {get_attr: [app1_port, fixed_ips, 0, ip_address]}}
  app2_port: {type: OS::Neutron::Port, properties: *on_network}
  app2:
    type: OS::Nova::Server
    properties: {<<: *small, networks: [{port: {get_resource: app2_port}}]}
    metadata:
      tiercel:
        placement: *apart
        software:
          shop: {<<: *shop, env: {address: {get_attr: [app2_port, fixed_ips, 0, ip_address]}}}
  app3_port: {type: OS::Neutron::Port, properties: *on_network}
  app3:
    type: OS::Nova::Server
    properties: {<<: *small, networks: [{port: {get_resource: app3_port}}]}
    metadata:
      tiercel:
        placement: *apart
        software:
          shop: {<<: *shop, env: {address: {get_attr: [app3_port, fixed_ips, 0, ip_address]}}}

  balancer:
    type: OS::Nova::Server
    properties: {<<: *small, networks: [{network: {get_param: network}}]}
    metadata:
      tiercel:
        placement: [{apart: front_and_back, soft: true}]
        software:
          proxy:
            needs: [app_address]    # from all three; {value: app_address, count: 2} would do with two
            start: |
              echo "$app_address" | sed 's/^/backend /' >~/shop.conf

outputs:
  balancer: {value: {get_attr: [balancer, first_address]}}
