COPY previous_hash (configuration_id, trace_run_id, hash) FROM STDIN (FORMAT binary)
