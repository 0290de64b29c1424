-- The last commit at which a test of it passed, and the first since then at which that test failed, on the branch where
-- it ran last. Of the tests that still run, the one that has been failing longest is meant, else the last to pass.
\ir parts/configuration_results.sql
, history AS (
    SELECT *, max(position) FILTER (WHERE outcome = 'passed') OVER test AS last_pass,
           max(position) OVER test = max(position) OVER (PARTITION BY run_contents) AS still_runs
    FROM result
    WHERE NOT is_replay
      AND git_branch IS NOT DISTINCT FROM (SELECT git_branch FROM result WHERE NOT is_replay ORDER BY position DESC LIMIT 1)
    WINDOW test AS (PARTITION BY run_contents, full_test_name, card_type)
), marked AS (
    SELECT *, outcome = 'failed' AND position > coalesce(last_pass, 0) AS fails_since FROM history WHERE still_runs
)
SELECT min(git_sha) FILTER (WHERE position = last_pass) AS last_passing_sha,
       (array_agg(git_sha ORDER BY position) FILTER (WHERE fails_since))[1] AS first_failing_sha
FROM marked
WHERE (run_contents, full_test_name, card_type) = (
    SELECT run_contents, full_test_name, card_type FROM marked
    ORDER BY CASE WHEN fails_since THEN position END, last_pass DESC NULLS LAST, full_test_name, card_type
    LIMIT 1)
