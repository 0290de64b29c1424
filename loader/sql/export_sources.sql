-- Each pairing of a run source with a spelling that the selection has, under an id made of both.
\ir parts/selection.sql
SELECT (run_source_id::bigint << 32) + spelling_id AS id, source, coalesce(machine_key, trace_uid) AS scope, members,
       trace_run_id
FROM (SELECT DISTINCT run_source_id, spelling_id FROM execution_of_selected) AS used
JOIN run_source USING (run_source_id)
JOIN stored_run USING (trace_run_id)
JOIN execution_spelling USING (spelling_id)
ORDER BY trace_run_id
