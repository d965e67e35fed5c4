# They assume a scrape job named tiercel. Each runbook is a section of docs/runbooks.md.
groups:
  - name: tiercel
    rules:
      - alert: TiercelDown
        expr: up{job="tiercel"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Tiercel does not answer, so nothing watches the cloud
          runbook: docs/runbooks.md#tierceldown

      - alert: TiercelAbsent
        expr: absent(up{job="tiercel"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Prometheus scrapes no Tiercel
          runbook: docs/runbooks.md#tiercelabsent

      - alert: TiercelQuiet
        # Only the leader of a cluster watches.
        expr: >-
          rate(tiercel_events_total[5m]) == 0
          unless on (job, instance) (tiercel_leader == 0 and tiercel_has_leader == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Tiercel answers, but has stored no event for ten minutes
          runbook: docs/runbooks.md#tiercelquiet

      - alert: TiercelHearsNothing
        expr: >-
          sum without (outcome) (rate(tiercel_messages_total[15m])) == 0
          unless on (job, instance) (tiercel_leader == 0 and tiercel_has_leader == 1)
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Tiercel has had no message from the bus for half an hour
          runbook: docs/runbooks.md#tiercelhearsnothing

      - alert: TiercelNotReady
        expr: tiercel_ready == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Tiercel would not see a fault now
          runbook: docs/runbooks.md#tiercelnotready

      - alert: TiercelBlindSpot
        expr: tiercel_findings_open{kind="blind-spot"} > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Tiercel cannot see a part of the cloud
          runbook: docs/runbooks.md#tiercelblindspot

      - alert: TiercelCannotRepair
        expr: tiercel_steering_available == 0 or tiercel_has_leader == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Tiercel does not hold the lease, so it repairs nothing
          runbook: docs/runbooks.md#tiercelcannotrepair

      - alert: TiercelCriticalProblem
        expr: tiercel_incidents{severity="critical"} > 0 and tiercel_incident_oldest_age_seconds > 300
        labels: {severity: critical}
        annotations:
          summary: A critical problem in the cloud has been open for five minutes
          runbook: docs/runbooks.md#tiercelcriticalproblem

      - alert: TiercelBraked
        expr: tiercel_braked == 1
        labels: {severity: critical}
        annotations:
          summary: Many things failed at once, and automatic repairs have stopped
          runbook: docs/runbooks.md#tiercelbraked

      - alert: TiercelRepairFailed
        expr: sum without (kind, state) (increase(tiercel_repairs_ended_total{state="failed"}[15m])) > 0
        labels: {severity: critical}
        annotations:
          summary: A repair failed, and needs a person
          runbook: docs/runbooks.md#tiercelrepairfailed

      - alert: TiercelProposalWaits
        expr: tiercel_repairs_awaiting_approval > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Repairs have been waiting for a decision for half an hour
          runbook: docs/runbooks.md#tiercelproposalwaits

      - alert: TiercelLeftPaused
        expr: tiercel_paused == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Repairs have been paused for an hour
          runbook: docs/runbooks.md#tiercelleftpaused

      - alert: TiercelAlertsUndelivered
        expr: sum without (outcome) (increase(tiercel_webhook_attempts_total{outcome!="delivered"}[10m])) > 0
        for: 12m
        labels: {severity: warning}
        annotations:
          summary: A receiver does not take alerts
          runbook: docs/runbooks.md#tiercelalertsundelivered

      - alert: TiercelAlertsDropped
        expr: sum without (outcome) (increase(tiercel_webhook_attempts_total{outcome="dropped"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: An alert was dropped
          runbook: docs/runbooks.md#tiercelalertsdropped

      - alert: TiercelShortOfMemory
        expr: min_over_time(tiercel_heap_live_bytes[10m]) / tiercel_heap_max_bytes > 0.75
        labels: {severity: warning}
        annotations:
          summary: Tiercel's heap is nearly full
          runbook: docs/runbooks.md#tiercelshortofmemory
