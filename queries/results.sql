-- The last attempt at each test of the latest sweep runs, in flat rows
-- runs=1: of how many runs
-- run=: a pipeline id
-- contents=: what the runs cover, such as 'lead models'
-- branch=: their branch
-- @hash git_sha config_hash
-- @error error
SELECT r.pipeline_id, r.run_contents, r.branch AS git_branch, coalesce(a.git_sha, r.git_sha) AS git_sha,
       to_char(r.started_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"') AS started_at,
       t.full_test_name AS test, t.suite, t.card AS card_type, a.host, t.reported_hash,
       c.operation_name AS operation, c.config_hash, c.hardware_name AS hardware, c.mesh_name AS mesh,
       a.attempt, a.outcome::text, a.status,
       -- The kernel's duration is the steadiest, and the first that a verdict goes by.
       round(coalesce(kernel.duration, a.duration::numeric * CASE WHEN a.duration_metric::text LIKE '%ms' THEN 1e6 ELSE 1 END))
           AS duration_ns,
       CASE WHEN kernel.duration IS NULL THEN a.duration_metric::text ELSE kernel.metric END AS duration_metric,
       a.error_message AS error
FROM (SELECT * FROM sweep_run_order
      WHERE :'run' IN ('', pipeline_id) AND :'contents' IN ('', run_contents) AND :'branch' IN ('', branch)
        AND (NOT is_replay OR :'run' <> '' OR :'contents' <> '')
      ORDER BY is_replay, position DESC LIMIT :'runs'::bigint) AS r
JOIN sweep_attempt a ON a.run_id = r.run_id AND a.is_last
JOIN resolved_test t USING (test_id)
LEFT JOIN ttnn_configuration_summary c USING (configuration_id)
CROSS JOIN LATERAL (
    SELECT metric, CASE WHEN a.metrics -> metric BETWEEN '1e-30' AND '1e30' -- which only numbers are
                        THEN (a.metrics -> metric)::numeric END AS duration
    FROM (VALUES ('device_DEVICE KERNEL DURATION [ns]')) AS named (metric)
) AS kernel
ORDER BY r.position DESC, t.full_test_name, t.suite, t.card, t.runner_card, t.vector_hash;
