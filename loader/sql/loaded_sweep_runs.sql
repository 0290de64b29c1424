-- Describes the runs $1 as they now stand.
SELECT run_id, pipeline_id, run_contents, is_replay, git_branch, git_sha, counted.*
FROM sweep_run r, LATERAL (
    SELECT
\ir parts/result_counts.sql
    FROM sweep_attempt JOIN resolved_test USING (test_id) WHERE run_id = r.run_id AND is_last) AS counted
WHERE run_id = ANY ($1::integer[])
ORDER BY run_id
