COPY previous_hash (configuration_id, hash) FROM STDIN (FORMAT binary)
