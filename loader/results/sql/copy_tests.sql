COPY sweep_test (test_id, suite_id, has_hash, vector_hash) FROM STDIN (FORMAT binary)
