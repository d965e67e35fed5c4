clouds:
  lab:
    region_name: RegionOne
    interface: public
    verify: false
    auth_type: password
    compute_endpoint_override: http://192.0.2.1:8774/v2.1
    auth:
      auth_url: http://192.0.2.1:5000/v3
      username: tiercel
      password: secret
      project_name: admin
      user_domain_name: Default
      project_domain_id: default
