registry:
  - trace_id: 1
    status: active
    models: [a]
    notes: |
      no line break follows