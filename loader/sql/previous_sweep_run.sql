-- $1 a run id. A run in which nothing ran comes last, since it would hide what has broken since the one before.
-- Ordering by the key keeps that test to one index probe for each run.
SELECT
\ir parts/sweep_run_columns.sql
FROM sweep_run_order this_run
JOIN sweep_run_order r ON r.position < this_run.position AND
\ir parts/comparable_runs.sql
WHERE this_run.run_id = $1::integer
ORDER BY (SELECT true FROM sweep_result WHERE run_id = r.run_id AND outcome <> 'skipped' ORDER BY vector_hash LIMIT 1),
         r.position DESC
LIMIT 1
