-- The runs that would be deleted, the oldest first: the run $1, or those that started more than $2 days ago.
SELECT run_id, pipeline_id, run_contents, is_replay, branch AS git_branch,
       to_char(started_at, 'YYYY-MM-DD"T"HH24:MI:SS"Z"') AS started_at, counted.*
FROM sweep_run_order r,
     LATERAL (SELECT count(*) FILTER (WHERE is_last) AS results, count(*) AS attempts
              FROM sweep_attempt WHERE run_id = r.run_id) AS counted
WHERE run_id = $1::integer OR started_at < now() - make_interval(days => $2::integer)
ORDER BY position
