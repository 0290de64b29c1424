targets:
  lead_models:
  - model: [a, b]
    hardware: n300
  - trace: [2]

registry:
  - &usual
    trace_id: 1
    status: active
    models: [a, b]
    hardware: {device_series: n300}

  - <<: *usual
    trace_id: 2
    trace_uid: 'u'
    notes: |
      é

# last
other: ~
