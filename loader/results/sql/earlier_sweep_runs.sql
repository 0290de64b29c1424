-- The runs that the run $1 continues, in the order in which a test's last result is sought: on its own branch before the
-- default one, in runs of its contents before others, and the latest first. The first is the baseline.
-- A pull request is tested merged, so it looks to the default branch first, however often it is pushed.
SELECT r.run_id, NOT this_run.is_pull_request AND (
\ir parts/same_series.sql
       ) AS is_expected_again
FROM sweep_run_order this_run
JOIN sweep_run_order r ON r.position < this_run.position AND
\ir parts/comparable_runs.sql
WHERE this_run.run_id = $1::integer
  AND CASE WHEN r.is_replay THEN r.run_contents = this_run.run_contents
           ELSE r.line IS NOT DISTINCT FROM this_run.line OR r.line = (TABLE default_line) END
  -- Ordering by the key keeps this to one index probe for each run.
  AND (SELECT true FROM sweep_attempt WHERE run_id = r.run_id AND is_last AND outcome <> 'skipped' ORDER BY test_id LIMIT 1)
-- Runs of no known branch may be of any, so they come after those of the default branch.
ORDER BY (r.is_replay OR (r.line = this_run.line AND NOT r.is_pull_request)) IS TRUE DESC,
         NOT r.is_replay AND (r.line IS NULL OR r.is_pull_request),
         r.run_contents = this_run.run_contents DESC, r.position DESC
