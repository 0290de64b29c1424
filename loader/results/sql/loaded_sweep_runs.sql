-- Describes the runs $1 as they now stand.
-- @hash git_sha
SELECT run_id, pipeline_id, run_contents, is_replay, git_branch, r.git_sha,
\ir parts/result_counts.sql
FROM sweep_run r
LEFT JOIN (SELECT run_id, outcome, match FROM sweep_attempt JOIN resolved_test USING (test_id)
           WHERE run_id = ANY ($1::integer[]) AND is_last) AS results USING (run_id)
WHERE run_id = ANY ($1)
GROUP BY r.run_id
ORDER BY run_id
