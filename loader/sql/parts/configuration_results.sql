-- The results that resolve to the configuration $1, found through its hashes so that the index serves.
WITH hashes AS (
    SELECT config_hash AS hash FROM ttnn_configuration WHERE ttnn_configuration_id = $1::bigint
    UNION
    SELECT hash FROM previous_hash p
    WHERE configuration_id = $1
      AND NOT EXISTS (SELECT FROM previous_hash other WHERE other.hash = p.hash AND other.configuration_id <> $1)
      AND NOT EXISTS (SELECT FROM ttnn_configuration WHERE config_hash = p.hash)
), result AS (
    SELECT r.position, r.pipeline_id, r.run_contents, r.is_replay, r.git_branch, r.started_at,
           coalesce(s.git_sha, r.git_sha) AS git_sha, s.full_test_name, s.card_type, s.outcome, s.status, s.error_message
    FROM sweep_result s JOIN sweep_run_order r USING (run_id)
    WHERE s.vector_hash = ANY (ARRAY(TABLE hashes))
)
