-- The test to run for the hash $1: the last that had a real result, a failed one first. If the hash has none, it is the
-- one that ran most of its operation in the latest sweeps.
\ir parts/configuration_results.sql
(SELECT full_test_name AS test, suite, card_type, run_id, outcome = 'failed' AS has_failed,
        CASE WHEN outcome = 'failed' THEN coalesce(error_message, status) END AS error
 FROM attempt
 WHERE is_last AND NOT is_replay
 ORDER BY outcome = 'skipped', position DESC, outcome DESC, full_test_name, card_type, suite
 LIMIT 1)
UNION ALL
(SELECT full_test_name, suite, NULL, NULL, false, NULL
 FROM ttnn_configuration c
 JOIN sweep_test t ON t.vector_hash = c.config_hash
 JOIN sweep_suite USING (suite_id)
 WHERE NOT EXISTS (SELECT FROM attempt WHERE NOT is_replay)
   AND c.operation_id = (SELECT operation_id FROM ttnn_configuration WHERE config_hash = $1)
   AND (SELECT true FROM sweep_attempt a
        WHERE a.run_id = ANY (ARRAY(SELECT run_id FROM sweep_run_order WHERE NOT is_replay ORDER BY position DESC LIMIT 10))
          AND a.test_id = t.test_id
        LIMIT 1)
 GROUP BY full_test_name, suite
 ORDER BY count(*) DESC, full_test_name, suite
 LIMIT 1)
