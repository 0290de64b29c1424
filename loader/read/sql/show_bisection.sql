-- The last commit at which a test of it passed, and the first since then at which that test failed, on the branch where
-- it ran last. Of the tests that still run, the one that has been failing longest is meant, else the last to pass.
-- @hash last_passing_sha first_failing_sha
\ir parts/configuration_results.sql
, result AS (
    SELECT * FROM attempt
    WHERE is_last AND NOT is_replay
      AND line IS NOT DISTINCT FROM (SELECT line FROM attempt WHERE NOT is_replay ORDER BY position DESC LIMIT 1)
), live_test AS (
    SELECT row_number() OVER (ORDER BY full_test_name, card_type, runner_card, suite) AS test, *
    FROM result latest
    WHERE position = (SELECT max(position) FROM result WHERE run_contents = latest.run_contents)
), history AS (
    SELECT t.test, r.position, r.git_sha, r.outcome,
           max(r.position) FILTER (WHERE r.outcome = 'passed') OVER (PARTITION BY t.test) AS last_pass
    FROM live_test t
    JOIN result r USING (run_contents, full_test_name, card_type)
    WHERE ((r.suite, r.runner_card) = (t.suite, t.runner_card)) IS NOT FALSE
), marked AS (
    SELECT *, outcome = 'failed' AND position > coalesce(last_pass, 0) AS fails_since FROM history
)
SELECT min(git_sha) FILTER (WHERE position = last_pass) AS last_passing_sha,
       (array_agg(git_sha ORDER BY position) FILTER (WHERE fails_since))[1] AS first_failing_sha
FROM marked
WHERE test = (SELECT test FROM marked ORDER BY CASE WHEN fails_since THEN position END, last_pass DESC NULLS LAST, test LIMIT 1)
