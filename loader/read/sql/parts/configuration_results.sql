-- The attempts at the hash $1, and if it is a configuration's current one, at all that resolve to that.
WITH hashes AS (
    SELECT $1::text COLLATE "C" AS hash
    UNION
    SELECT hash FROM previous_hash p
    WHERE configuration_id = (SELECT ttnn_configuration_id FROM ttnn_configuration WHERE config_hash = $1)
      AND NOT EXISTS (SELECT FROM previous_hash other WHERE other.hash = p.hash AND other.configuration_id <> p.configuration_id)
      AND NOT EXISTS (SELECT FROM ttnn_configuration WHERE config_hash = p.hash)
), attempt AS (
    SELECT r.run_id, r.position, r.pipeline_id, r.run_contents, r.is_replay, r.branch AS git_branch, r.line, r.started_at,
           coalesce(a.git_sha, r.git_sha) AS git_sha, s.full_test_name, s.suite, s.runner_card,
           coalesce(s.card_type, s.runner_card, 'n/a') AS card_type, a.attempt, a.is_last, a.outcome, a.status, a.error_message,
           a.host, a.message, a.metrics,
           -- The kernel's duration is the steadiest, and the first that a verdict goes by.
           coalesce(kernel.duration, a.duration) AS duration,
           CASE WHEN kernel.duration IS NULL THEN a.duration_metric::text ELSE kernel.metric END AS duration_metric
    FROM sweep_attempt a
    JOIN sweep_test USING (test_id)
    JOIN sweep_suite s USING (suite_id)
    JOIN sweep_run_order r USING (run_id)
    CROSS JOIN LATERAL (
        SELECT metric, CASE WHEN a.metrics -> metric BETWEEN '1e-30' AND '1e30' -- which only numbers are
                            THEN (a.metrics -> metric)::float8 END AS duration
        FROM (VALUES ('device_DEVICE KERNEL DURATION [ns]')) AS named (metric)
    ) AS kernel
    -- The key begins with the run, so both halves are spelt out: one probe for each run and test.
    WHERE a.run_id = ANY (ARRAY(SELECT run_id FROM sweep_run))
      AND a.test_id = ANY (ARRAY(SELECT test_id FROM sweep_test WHERE vector_hash = ANY (ARRAY(TABLE hashes))))
      AND vector_hash = ANY (ARRAY(TABLE hashes))
)
