-- Each combination of a run source with a spelling that the selection has, under an id made of both.
\ir parts/selection.sql
, combination AS (
    SELECT run_source_id, spelling_id FROM selected_execution WHERE num_nonnulls($1, $2, $3, $4) = 0
    UNION ALL
    -- OFFSET keeps this a look-up for each. Without statistics the planner would read all executions to find a few.
    SELECT run_source_id, spelling_id
    FROM selected, LATERAL (SELECT * FROM selected_execution WHERE configuration_id = ttnn_configuration_id OFFSET 0) AS e
    WHERE num_nonnulls($1, $2, $3, $4) > 0
)
SELECT (run_source_id::bigint << 32) + spelling_id AS id, source, coalesce(machine_key, trace_uid) AS scope, members,
       trace_uid, trace_run_id
FROM (SELECT DISTINCT run_source_id, spelling_id FROM combination) AS used
JOIN run_source USING (run_source_id)
JOIN stored_run USING (trace_run_id)
JOIN execution_spelling USING (spelling_id)
ORDER BY trace_run_id
