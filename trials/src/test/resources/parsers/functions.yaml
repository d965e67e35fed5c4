heat_template_version: "2018-08-31"
parameters:
  share: {type: number, default: 0.75, constraints: [range: {min: 0, max: 1}]}
  ports: {type: comma_delimited_list, default: "22,80", constraints: [length: {max: 4}]}
  more: {type: json, default: {a: [1, 2]}}
  public: {type: boolean, default: true}
  word: {type: string, hidden: true, default: abc, constraints: [allowed_pattern: "[a-z]+", allowed_values: [abc]]}
conditions:
  open: {and: [{get_param: public}, {not: {equals: [{get_param: word}, x]}}]}
resources:
  net: {type: OS::Neutron::Net, deletion_policy: Retain}
  subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net}, cidr: 10.0.0.0/24, dns_nameservers: [10.0.0.2]}}
  group:
    type: OS::Neutron::SecurityGroup
    properties:
      rules: {repeat: {for_each: {P: {get_param: ports}}, template: {protocol: tcp, port_range_min: P}}}
  port: {type: OS::Neutron::Port, properties: {network: {get_resource: net}, security_groups: [get_resource: group]}}
  ip: {type: OS::Neutron::FloatingIP, condition: open, properties: {floating_network: public, port_id: {get_resource: port}}}
  web:
    type: OS::Nova::Server
    depends_on: [subnet]
    properties:
      image: {if: [open, a, b]}
      flavor: {str_split: [",", "a,b", 1]}
      networks: {list_concat: [[port: {get_resource: port}], []]}
      metadata: {map_merge: [{get_param: more}, {share: {get_param: share}}]}
      user_data: {str_replace: {template: "A B", params: {A: {get_attr: [port, fixed_ips, 0]}, B: {get_param: [more, a, 1]}}}}
    metadata:
      tiercel:
        placement: [{apart: all, by: aggregate, key: rack, soft: true}]
        software:
          one: {start: x, provides: [a], secrets: [b], timeout: 5m}
          two: {start: x, needs: [{value: a, count: 1}, b], env: {c: {get_param: share}}}
outputs:
  url: {condition: open, value: {list_join: ["", ["http://", {get_attr: [ip, floating_ip_address]}]]}}
