-- The attempts that resolve to the configuration $1, found through its hashes so that the index serves.
WITH hashes AS (
    SELECT config_hash AS hash FROM ttnn_configuration WHERE ttnn_configuration_id = $1::bigint
    UNION
    SELECT hash FROM previous_hash p
    WHERE configuration_id = $1
      AND NOT EXISTS (SELECT FROM previous_hash other WHERE other.hash = p.hash AND other.configuration_id <> $1)
      AND NOT EXISTS (SELECT FROM ttnn_configuration WHERE config_hash = p.hash)
), attempt AS (
    SELECT r.position, r.pipeline_id, r.run_contents, r.is_replay, r.branch AS git_branch, r.line, r.started_at,
           coalesce(a.git_sha, r.git_sha) AS git_sha, s.full_test_name, s.suite, s.runner_card,
           coalesce(s.card_type, s.runner_card, 'n/a') AS card_type, a.attempt, a.is_last, a.outcome, a.status, a.error_message
    FROM sweep_attempt a
    JOIN sweep_test USING (test_id)
    JOIN sweep_suite s USING (suite_id)
    JOIN sweep_run_order r USING (run_id)
    -- The key begins with the run, so both halves are spelt out: one probe for each run and test.
    WHERE a.run_id = ANY (ARRAY(SELECT run_id FROM sweep_run))
      AND a.test_id = ANY (ARRAY(SELECT test_id FROM sweep_test WHERE vector_hash = ANY (ARRAY(TABLE hashes))))
      AND vector_hash = ANY (ARRAY(TABLE hashes))
)
