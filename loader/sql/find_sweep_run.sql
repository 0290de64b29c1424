-- $1 a pipeline id, $2 contents and $3 a branch; null takes any. The latest comes first.
SELECT
\ir parts/sweep_run_columns.sql
FROM sweep_run_order r
WHERE ($1::text IS NULL OR pipeline_id = $1) AND ($2::text IS NULL OR run_contents = $2)
  AND ($3::text IS NULL OR git_branch = $3)
ORDER BY position DESC
LIMIT 20
