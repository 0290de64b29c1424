\ir parts/result_files.sql
, shards AS (
    SELECT files.*, tests.first_time, tests.sha
    FROM files
    LEFT JOIN (SELECT file, min(coalesce(started, finished)::bigint) AS first_time, min(git_sha) AS sha
               FROM pg_temp.staged_result GROUP BY file) AS tests USING (file)
)
INSERT INTO sweep_run AS stored (pipeline_id, run_contents, run_type, git_branch, git_sha, card_types, started_at)
SELECT pipeline_id, run_contents, min(run_type), min(git_branch), coalesce(min(git_sha), min(sha)),
       array_remove(array_agg(DISTINCT card_type), NULL),
       coalesce(timestamptz 'epoch' + min(coalesce(started, first_time)) * interval '1 microsecond', now())
FROM shards
GROUP BY pipeline_id, run_contents, is_replay
ORDER BY min(file)
ON CONFLICT (pipeline_id, run_contents, is_replay) DO UPDATE SET
    run_type = coalesce(stored.run_type, excluded.run_type),
    git_branch = coalesce(stored.git_branch, excluded.git_branch),
    git_sha = coalesce(stored.git_sha, excluded.git_sha),
    card_types = ARRAY(SELECT DISTINCT unnest(stored.card_types || excluded.card_types) ORDER BY 1),
    started_at = least(stored.started_at, excluded.started_at)
