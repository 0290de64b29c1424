-- Stores runs under chosen ids, so that add_runs.sql finds them known: $1 ids, $2 uids, $3 metadata. Later loads get
-- ids above $4. For each run, returns what had its id and its uid before.
WITH given AS (
    SELECT * FROM unnest($1::integer[], $2::text[], $3::json[]) WITH ORDINALITY AS given (id, uid, metadata, n)
), added AS (
    INSERT INTO stored_run (trace_run_id, trace_uid, metadata)
    SELECT id, uid, metadata FROM given
    ON CONFLICT DO NOTHING
), counted AS (
    UPDATE ttops_state SET last_trace_run_id = $4::integer WHERE last_trace_run_id < $4
)
SELECT (SELECT trace_uid FROM stored_run WHERE trace_run_id = id) AS stored_uid,
       (SELECT trace_run_id FROM stored_run WHERE trace_uid = uid) AS stored_id
FROM given
ORDER BY n
