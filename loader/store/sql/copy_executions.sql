COPY execution (configuration_id, run_source_id, machine_number, spelling_id, execution_count) FROM STDIN (FORMAT binary)
