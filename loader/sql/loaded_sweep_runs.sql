-- Describes the files' runs as they now stand.
\ir parts/result_files.sql
SELECT run_id, pipeline_id, run_contents, is_replay, git_branch, git_sha, counted.*
FROM sweep_run r, LATERAL (
    SELECT
\ir parts/result_counts.sql
    FROM resolved_result WHERE run_id = r.run_id) AS counted
WHERE (pipeline_id, run_contents, is_replay) IN (SELECT pipeline_id, run_contents, is_replay FROM files)
ORDER BY run_id
