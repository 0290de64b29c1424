-- $1 pipeline ids and $2 contents, which may repeat. Describes those runs as they now stand.
SELECT run_id, pipeline_id, run_contents, git_branch, git_sha, counted.*
FROM sweep_run r, LATERAL (
    SELECT
\ir parts/result_counts.sql
    FROM resolved_result WHERE run_id = r.run_id) AS counted
WHERE (pipeline_id, run_contents) IN (SELECT * FROM unnest($1::text[], $2::text[]))
ORDER BY run_id
