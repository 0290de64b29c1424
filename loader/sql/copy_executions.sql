COPY execution (configuration_id, run_source_id, spelling_id, execution_count) FROM STDIN (FORMAT binary)
