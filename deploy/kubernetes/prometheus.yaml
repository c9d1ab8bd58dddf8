# A job to add to Prometheus's own configuration; kubectl does not apply this file.
# See docs/deploying.md.
scrape_configs:
  - job_name: sightline
    authorization:
      credentials_file: /etc/prometheus/secrets/sightline-token/token
    # The headless Service lists every daemon. Replace "default" with their namespace.
    dns_sd_configs:
      - names: [_http._tcp.sightline-daemon.default.svc.cluster.local]
