global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [rules.yml]

scrape_configs:
  - job_name: tiercel
    authorization: {credentials_file: /tokens/prometheus}
    static_configs:
      - targets: ["tiercel:9474"]
