-- The sweep runs whose results are stored, the latest first
-- limit=20: how many
-- @hash git_sha
SELECT r.run_id, r.pipeline_id, r.run_contents, r.is_replay, r.branch AS git_branch, r.git_sha,
       to_char(r.started_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"') AS started_at, counted.*
FROM (SELECT * FROM sweep_run_order ORDER BY position DESC LIMIT :'limit'::bigint) AS r,
     LATERAL (SELECT count(*) FILTER (WHERE outcome = 'passed') AS passed,
                     count(*) FILTER (WHERE outcome = 'failed') AS failed,
                     count(*) FILTER (WHERE outcome = 'skipped') AS skipped
              FROM sweep_attempt WHERE run_id = r.run_id AND is_last) AS counted
ORDER BY r.position DESC;
