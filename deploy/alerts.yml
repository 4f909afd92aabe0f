# Example alert rules for Prometheus, for a scrape job named `bastide`.

groups:
  - name: bastide
    rules:
      - alert: BastideDown
        expr: up{job="bastide"} == 0
        for: 2m
        annotations:
          summary: "{{ $labels.instance }} does not answer. Read its log, and run bastide doctor."

      - alert: BastideNotReady
        expr: bastide_ready == 0
        for: 5m
        annotations:
          summary: "{{ $labels.instance }} takes no newcomers. Its /readyz says why."

      - alert: BastideCertificateExpires
        expr: bastide_certificate_expiry_timestamp_seconds - time() < 7 * 86400
        for: 30m
        annotations:
          summary: "{{ $labels.instance }} has no certificate, or one that expires within a week."

      - alert: BastideBackupIsOld
        expr: bastide_backup_age_seconds > 1.5 * bastide_backup_period_seconds
        for: 30m
        annotations:
          summary: "The last good backup is {{ $value | humanizeDuration }} old."

      - alert: BastideBackupFails
        expr: increase(bastide_backup_failures_total[1h]) > 2
        annotations:
          summary: "{{ $labels.instance }} cannot make a backup. Its log says why."

      - alert: BastideDiskFills
        expr: bastide_disk_free_bytes < 2 ^ 30 or predict_linear(bastide_disk_free_bytes[2d], 7 * 86400) < 0
        for: 1h
        annotations:
          summary: "The disk of {{ $labels.instance }} is nearly full, or will be within a week."

      - alert: BastideTicksAreLate
        expr: rate(bastide_game_late_ticks_total[5m]) > 0.05 * rate(bastide_game_ticks_total[5m])
        for: 10m
        annotations:
          summary: "Over 5% of the ticks of {{ $labels.game }} are late on {{ $labels.instance }}. It needs more CPU."

      - alert: BastideRefusesConnections
        expr: rate(bastide_refused_connections_total[5m]) > 1
        for: 10m
        annotations:
          summary: "A limit turns connections away from {{ $labels.instance }}."
