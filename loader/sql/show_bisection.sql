-- The last commit at which it passed, and the first since then at which it failed, on the branch where it ran last.
\ir parts/configuration_results.sql
, verdict AS (
    SELECT position, max(outcome) AS outcome, (array_agg(git_sha ORDER BY outcome DESC))[1] AS git_sha
    FROM result
    WHERE git_branch IS NOT DISTINCT FROM (SELECT git_branch FROM result ORDER BY position DESC LIMIT 1)
    GROUP BY position
), last_pass AS (
    SELECT * FROM verdict WHERE outcome = 'passed' ORDER BY position DESC LIMIT 1
)
SELECT (SELECT git_sha FROM last_pass) AS last_passing_sha,
       (SELECT git_sha FROM verdict
        WHERE outcome = 'failed' AND position > coalesce((SELECT position FROM last_pass), 0)
        ORDER BY position LIMIT 1) AS first_failing_sha
