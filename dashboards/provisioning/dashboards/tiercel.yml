apiVersion: 1

providers:
  - name: Tiercel
    folder: Tiercel
    type: file
    options:
      path: /var/lib/grafana/dashboards/tiercel
