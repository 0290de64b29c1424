-- $1 a run id. A run in which nothing ran would hide what has broken since the one before.
SELECT
\ir parts/sweep_run_columns.sql
FROM sweep_run_order this_run
JOIN sweep_run_order r ON r.position < this_run.position AND
\ir parts/comparable_runs.sql
WHERE this_run.run_id = $1::integer
  AND EXISTS (SELECT FROM sweep_result WHERE run_id = r.run_id AND outcome <> 'skipped')
ORDER BY r.position DESC
LIMIT 1
