# Each rule fires, and stays quiet in a case that is nearly the same. Run: promtool test rules rules.test.yml
rule_files: [rules.yml]

tests:
  - name: TiercelDown fires
    interval: 1m
    input_series:
      - {series: 'up{job="tiercel",instance="a"}', values: 0x100}
    alert_rule_test:
      - alertname: TiercelDown
        eval_time: 100m
        exp_alerts:
          - exp_labels: {severity: critical, job: tiercel, instance: a}
            exp_annotations:
              summary: Tiercel does not answer, so nothing watches the cloud
              runbook: docs/runbooks.md#tierceldown
  - name: TiercelDown stays quiet
    interval: 1m
    input_series:
      - {series: 'up{job="tiercel",instance="a"}', values: 1x98 0 0}
    alert_rule_test: [{alertname: TiercelDown, eval_time: 100m, exp_alerts: []}]

  - name: TiercelAbsent fires
    interval: 1m
    input_series:
      - {series: 'up{job="other"}', values: 1x100}
    alert_rule_test:
      - alertname: TiercelAbsent
        eval_time: 100m
        exp_alerts:
          - exp_labels: {severity: critical, job: tiercel}
            exp_annotations:
              summary: Prometheus scrapes no Tiercel
              runbook: docs/runbooks.md#tiercelabsent
  - name: TiercelAbsent stays quiet
    interval: 1m
    input_series:
      - {series: 'up{job="tiercel",instance="a"}', values: 1x100}
    alert_rule_test: [{alertname: TiercelAbsent, eval_time: 100m, exp_alerts: []}]

  - name: TiercelQuiet fires
    interval: 1m
    input_series:
      - {series: 'tiercel_events_total{job="tiercel",instance="a"}', values: 5+60x80 4805x20}
    alert_rule_test:
      - alertname: TiercelQuiet
        eval_time: 100m
        exp_alerts:
          - exp_labels: {severity: critical, job: tiercel, instance: a}
            exp_annotations:
              summary: Tiercel answers, but has stored no event for ten minutes
              runbook: docs/runbooks.md#tiercelquiet
  - name: TiercelQuiet stays quiet
    interval: 1m
    input_series:
      - {series: 'tiercel_events_total{job="tiercel",instance="a"}', values: 5+1x100}
    alert_rule_test: [{alertname: TiercelQuiet, eval_time: 100m, exp_alerts: []}]

  - name: TiercelHearsNothing fires
    interval: 1m
    input_series:
      - {series: 'tiercel_messages_total{job="tiercel",instance="a",outcome="used"}', values: 7x100}
    alert_rule_test:
      - alertname: TiercelHearsNothing
        eval_time: 100m
        exp_alerts:
          - exp_labels: {severity: warning, job: tiercel, instance: a}
            exp_annotations:
              summary: Tiercel has had no message from the bus for half an hour
              runbook: docs/runbooks.md#tiercelhearsnothing
  - name: TiercelHearsNothing stays quiet
    interval: 1m
    input_series:
      - {series: 'tiercel_messages_total{job="tiercel",instance="a",outcome="used"}', values: 7x100}
      - {series: 'tiercel_messages_total{job="tiercel",instance="a",outcome="ignored"}', values: 0+6x100}
    alert_rule_test: [{alertname: TiercelHearsNothing, eval_time: 100m, exp_alerts: []}]

  - name: TiercelNotReady fires
    interval: 1m
    input_series:
      - {series: 'tiercel_ready{job="tiercel",instance="a"}', values: 0x100}
    alert_rule_test:
      - alertname: TiercelNotReady
        eval_time: 100m
        exp_alerts:
          - exp_labels: {severity: critical, job: tiercel, instance: a}
            exp_annotations:
              summary: Tiercel would not see a fault now
              runbook: docs/runbooks.md#tiercelnotready
  - name: TiercelNotReady stays quiet
    interval: 1m
    input_series:
      - {series: 'tiercel_ready{job="tiercel",instance="a"}', values: 1x97 0 0 0}
    alert_rule_test: [{alertname: TiercelNotReady, eval_time: 100m, exp_alerts: []}]

  - name: TiercelBlindSpot fires
    interval: 1m
    input_series:
      - {series: 'tiercel_findings_open{job="tiercel",instance="a",kind="blind-spot"}', values: 1x100}
    alert_rule_test:
      - alertname: TiercelBlindSpot
        eval_time: 100m
        exp_alerts:
          - exp_labels: {severity: warning, job: tiercel, instance: a, kind: blind-spot}
            exp_annotations:
              summary: Tiercel cannot see a part of the cloud
              runbook: docs/runbooks.md#tiercelblindspot
  - name: TiercelBlindSpot stays quiet
    interval: 1m
    input_series:
      - {series: 'tiercel_findings_open{job="tiercel",instance="a",kind="orphan"}', values: 1x100}
    alert_rule_test: [{alertname: TiercelBlindSpot, eval_time: 100m, exp_alerts: []}]

  - name: A standby is neither quiet nor deaf
    interval: 1m
    input_series:
      - {series: 'tiercel_events_total{job="tiercel",instance="a"}', values: 0x100}
      - {series: 'tiercel_messages_total{job="tiercel",instance="a",outcome="used"}', values: 0x100}
      - {series: 'tiercel_leader{job="tiercel",instance="a"}', values: 0x100}
      - {series: 'tiercel_has_leader{job="tiercel",instance="a"}', values: 1x100}
    alert_rule_test:
      - {alertname: TiercelQuiet, eval_time: 100m, exp_alerts: []}
      - {alertname: TiercelHearsNothing, eval_time: 100m, exp_alerts: []}
      - {alertname: TiercelCannotRepair, eval_time: 100m, exp_alerts: []}

  - name: TiercelCannotRepair fires
    interval: 1m
    input_series:
      - {series: 'tiercel_steering_available{job="tiercel",instance="a"}', values: 1x100}
      - {series: 'tiercel_has_leader{job="tiercel",instance="a"}', values: 0x100}
    alert_rule_test:
      - alertname: TiercelCannotRepair
        eval_time: 100m
        exp_alerts:
          - exp_labels: {severity: warning, job: tiercel, instance: a}
            exp_annotations:
              summary: Tiercel does not hold the lease, so it repairs nothing
              runbook: docs/runbooks.md#tiercelcannotrepair
  - name: TiercelCannotRepair stays quiet
    interval: 1m
    input_series:
      - {series: 'tiercel_steering_available{job="tiercel",instance="a"}', values: 1x100}
      - {series: 'tiercel_has_leader{job="tiercel",instance="a"}', values: 1x100}
    alert_rule_test: [{alertname: TiercelCannotRepair, eval_time: 100m, exp_alerts: []}]

  - name: TiercelCriticalProblem fires
    interval: 1m
    input_series:
      - {series: 'tiercel_incidents{job="tiercel",instance="a",severity="critical"}', values: 1x100}
      - {series: 'tiercel_incident_oldest_age_seconds{job="tiercel",instance="a",severity="critical"}', values: 400x100}
    alert_rule_test:
      - alertname: TiercelCriticalProblem
        eval_time: 100m
        exp_alerts:
          - exp_labels: {severity: critical, job: tiercel, instance: a}
            exp_annotations:
              summary: A critical problem in the cloud has been open for five minutes
              runbook: docs/runbooks.md#tiercelcriticalproblem
  - name: TiercelCriticalProblem stays quiet
    interval: 1m
    input_series:
      - {series: 'tiercel_incidents{job="tiercel",instance="a",severity="critical"}', values: 1x100}
      - {series: 'tiercel_incident_oldest_age_seconds{job="tiercel",instance="a",severity="critical"}', values: 20x100}
      - {series: 'tiercel_incident_oldest_age_seconds{job="tiercel",instance="a",severity="warning"}', values: 900x100}
    alert_rule_test: [{alertname: TiercelCriticalProblem, eval_time: 100m, exp_alerts: []}]

  - name: TiercelBraked fires
    interval: 1m
    input_series:
      - {series: 'tiercel_braked{job="tiercel",instance="a"}', values: 1x100}
    alert_rule_test:
      - alertname: TiercelBraked
        eval_time: 100m
        exp_alerts:
          - exp_labels: {severity: critical, job: tiercel, instance: a}
            exp_annotations:
              summary: Many things failed at once, and automatic repairs have stopped
              runbook: docs/runbooks.md#tiercelbraked
  - name: TiercelBraked stays quiet
    interval: 1m
    input_series:
      - {series: 'tiercel_braked{job="tiercel",instance="a"}', values: 0x100}
    alert_rule_test: [{alertname: TiercelBraked, eval_time: 100m, exp_alerts: []}]

  - name: TiercelRepairFailed fires
    interval: 1m
    input_series:
      - {series: 'tiercel_repairs_ended_total{job="tiercel",instance="a",kind="finish-stop",state="failed"}', values: 0x95 1x5}
    alert_rule_test:
      - alertname: TiercelRepairFailed
        eval_time: 100m
        exp_alerts:
          - exp_labels: {severity: critical, job: tiercel, instance: a}
            exp_annotations:
              summary: A repair failed, and needs a person
              runbook: docs/runbooks.md#tiercelrepairfailed
  - name: TiercelRepairFailed stays quiet
    interval: 1m
    input_series:
      - {series: 'tiercel_repairs_ended_total{job="tiercel",instance="a",kind="finish-stop",state="verified"}', values: 0+1x100}
      - {series: 'tiercel_repairs_ended_total{job="tiercel",instance="a",kind="finish-stop",state="failed"}', values: 3x100}
    alert_rule_test: [{alertname: TiercelRepairFailed, eval_time: 100m, exp_alerts: []}]

  - name: TiercelProposalWaits fires
    interval: 1m
    input_series:
      - {series: 'tiercel_repairs_awaiting_approval{job="tiercel",instance="a"}', values: 2x100}
    alert_rule_test:
      - alertname: TiercelProposalWaits
        eval_time: 100m
        exp_alerts:
          - exp_labels: {severity: warning, job: tiercel, instance: a}
            exp_annotations:
              summary: Repairs have been waiting for a decision for half an hour
              runbook: docs/runbooks.md#tiercelproposalwaits
  - name: TiercelProposalWaits stays quiet
    interval: 1m
    input_series:
      - {series: 'tiercel_repairs_awaiting_approval{job="tiercel",instance="a"}', values: 0x90 1x10}
    alert_rule_test: [{alertname: TiercelProposalWaits, eval_time: 100m, exp_alerts: []}]

  - name: TiercelLeftPaused fires
    interval: 1m
    input_series:
      - {series: 'tiercel_paused{job="tiercel",instance="a"}', values: 1x100}
    alert_rule_test:
      - alertname: TiercelLeftPaused
        eval_time: 100m
        exp_alerts:
          - exp_labels: {severity: warning, job: tiercel, instance: a}
            exp_annotations:
              summary: Repairs have been paused for an hour
              runbook: docs/runbooks.md#tiercelleftpaused
  - name: TiercelLeftPaused stays quiet
    interval: 1m
    input_series:
      - {series: 'tiercel_paused{job="tiercel",instance="a"}', values: 0x70 1x30}
    alert_rule_test: [{alertname: TiercelLeftPaused, eval_time: 100m, exp_alerts: []}]

  - name: TiercelAlertsUndelivered fires
    interval: 1m
    input_series:
      - {series: 'tiercel_webhook_attempts_total{job="tiercel",instance="a",outcome="retried"}', values: 0+1x100}
    alert_rule_test:
      - alertname: TiercelAlertsUndelivered
        eval_time: 100m
        exp_alerts:
          - exp_labels: {severity: warning, job: tiercel, instance: a}
            exp_annotations:
              summary: A receiver does not take alerts
              runbook: docs/runbooks.md#tiercelalertsundelivered
  - name: TiercelAlertsUndelivered stays quiet
    interval: 1m
    input_series:
      - {series: 'tiercel_webhook_attempts_total{job="tiercel",instance="a",outcome="delivered"}', values: 0+1x100}
      - {series: 'tiercel_webhook_attempts_total{job="tiercel",instance="a",outcome="retried"}', values: 0x80 2x20}
    alert_rule_test: [{alertname: TiercelAlertsUndelivered, eval_time: 100m, exp_alerts: []}]

  - name: TiercelAlertsDropped fires
    interval: 1m
    input_series:
      - {series: 'tiercel_webhook_attempts_total{job="tiercel",instance="a",outcome="dropped"}', values: 0x80 1x20}
    alert_rule_test:
      - alertname: TiercelAlertsDropped
        eval_time: 100m
        exp_alerts:
          - exp_labels: {severity: warning, job: tiercel, instance: a}
            exp_annotations:
              summary: An alert was dropped
              runbook: docs/runbooks.md#tiercelalertsdropped
  - name: TiercelAlertsDropped stays quiet
    interval: 1m
    input_series:
      - {series: 'tiercel_webhook_attempts_total{job="tiercel",instance="a",outcome="dropped"}', values: 1x100}
    alert_rule_test: [{alertname: TiercelAlertsDropped, eval_time: 100m, exp_alerts: []}]

  - name: TiercelShortOfMemory fires
    interval: 1m
    input_series:
      - {series: 'tiercel_heap_live_bytes{job="tiercel",instance="a"}', values: 90x100}
      - {series: 'tiercel_heap_max_bytes{job="tiercel",instance="a"}', values: 100x100}
    alert_rule_test:
      - alertname: TiercelShortOfMemory
        eval_time: 100m
        exp_alerts:
          - exp_labels: {severity: warning, job: tiercel, instance: a}
            exp_annotations:
              summary: Tiercel's heap is nearly full
              runbook: docs/runbooks.md#tiercelshortofmemory
  - name: TiercelShortOfMemory stays quiet
    interval: 1m
    input_series:
      - {series: 'tiercel_heap_live_bytes{job="tiercel",instance="a"}', values: 90x95 30 90x4}
      - {series: 'tiercel_heap_max_bytes{job="tiercel",instance="a"}', values: 100x100}
    alert_rule_test: [{alertname: TiercelShortOfMemory, eval_time: 100m, exp_alerts: []}]
