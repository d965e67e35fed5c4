# Only for a Grafana that has no Prometheus yet. PROMETHEUS_URL comes from Grafana's environment.
apiVersion: 1

datasources:
  - name: Prometheus
    uid: tiercel-prometheus
    type: prometheus
    access: proxy
    url: $PROMETHEUS_URL
    isDefault: true
