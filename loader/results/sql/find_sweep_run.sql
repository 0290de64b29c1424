-- $1 a pipeline id, $2 contents and $3 a branch; null takes any. The latest comes first.
-- A replay is meant only by an id or contents that fit no other run.
-- @hash git_sha
WITH named AS (
    SELECT * FROM sweep_run_order
    WHERE ($1::text IS NULL OR pipeline_id = $1) AND ($2::text IS NULL OR run_contents = $2)
      AND ($3::text IS NULL OR branch = $3)
)
SELECT
\ir parts/sweep_run_columns.sql
FROM named r
WHERE NOT is_replay OR (coalesce($1, $2) IS NOT NULL AND (SELECT every(is_replay) FROM named))
ORDER BY position DESC
LIMIT 20
