# Prometheus rules, for a scrape job named "itemwise". Every process reports the same backlog, hence max().
groups:
  - name: itemwise
    rules:
      - alert: ItemwiseProcessDown
        expr: up{job="itemwise"} == 0
        for: 2m
      - alert: ItemwiseDatabaseAway
        expr: min(itemwise_database_up) == 0
        for: 2m
      - alert: ItemwiseRequestsFailing
        expr: >
          sum(rate(itemwise_http_request_duration_seconds_count{status="500"}[5m]))
          / sum(rate(itemwise_http_request_duration_seconds_count[5m])) > 0.01
        for: 5m
      - alert: ItemwiseSlow
        expr: histogram_quantile(0.95, sum by (le) (rate(itemwise_http_request_duration_seconds_bucket[5m]))) > 1
        for: 10m
      - alert: ItemwiseJobsWaiting
        expr: max by (kind) (itemwise_job_wait_seconds) > 3600
      - alert: ItemwiseJobsFailed
        expr: max by (kind) (itemwise_jobs{state="failed"}) > 0
      - alert: ItemwiseGradesFailing
        expr: max(itemwise_grades_failing) > 0
        for: 1h
      - alert: ItemwiseNightMissed
        expr: time() - max(itemwise_last_nightly_run_timestamp_seconds) > 26 * 3600
