-- $1 a run's id.
SELECT ARRAY(SELECT run_source_id FROM run_source s WHERE s.trace_run_id = r.trace_run_id) AS sources
FROM stored_run r
WHERE trace_run_id = $1::bigint
