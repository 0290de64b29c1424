-- Every test, under the current hash of its configuration if it has one.
SELECT test_id, suite_id, configuration_id, has_hash, lost_trace AND match = 'unknown',
       coalesce(current_hash, (SELECT config_hash FROM ttnn_configuration WHERE ttnn_configuration_id = t.configuration_id),
                vector_hash)
FROM resolved_test t
