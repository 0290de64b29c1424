-- The last attempts of the run $6 at those in `test`. A run that was just loaded is not in the statistics yet, and the
-- planner would take it for one row. A subquery hides which run is meant, so it expects one of the usual size.
, result AS MATERIALIZED (
    SELECT test_id, t.suite_id, t.configuration_id, t.match, a.attempt, a.outcome, a.duration, a.duration_metric,
           -- Addresses and backtraces differ between two failures of one cause.
           CASE WHEN outcome = 'failed' THEN coalesce(
               nullif(rtrim(regexp_replace(split_part(error_message, E'\nbacktrace:', 1), '0x[0-9a-fA-F]{6,}', '0x...', 'g'),
                            E' \n'), ''),
               status, 'failed') END AS error
    FROM sweep_attempt a JOIN test t USING (test_id)
    WHERE a.run_id = (SELECT $6::integer) AND a.is_last
)
