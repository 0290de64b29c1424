-- $1 a run id. It and the runs of its series before it, oldest first.
-- @hash git_sha
SELECT
\ir parts/sweep_run_columns.sql
       , counted.*, trunc(100.0 * passed / nullif(passed + failed, 0), 2) AS pass_rate
FROM (SELECT r.* FROM sweep_run_order this_run
      JOIN sweep_run_order r ON r.position <= this_run.position AND
\ir parts/comparable_runs.sql
      AND
\ir parts/same_series.sql
      WHERE this_run.run_id = $1::integer
      ORDER BY r.position DESC
      LIMIT 60) AS r,
     LATERAL (SELECT count(*) FILTER (WHERE outcome = 'passed') AS passed,
                     count(*) FILTER (WHERE outcome = 'failed') AS failed,
                     count(*) FILTER (WHERE outcome = 'skipped') AS skipped
              FROM sweep_attempt WHERE run_id = r.run_id AND is_last) AS counted
ORDER BY r.position
