{"registry": [{trace_id: 9, config_count: 3}, ], targets: {s: [{trace: 9}]}}  # kept
