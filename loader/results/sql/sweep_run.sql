-- $1 a run id, or null.
-- @hash git_sha
SELECT
\ir parts/sweep_run_columns.sql
FROM sweep_run_order r WHERE run_id = $1::integer
