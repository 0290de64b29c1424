-- $1 uids, $2 SHAs, $3 for each run an index into $4, the metadata of the files. A known run only gains a missing SHA.
WITH given AS (
    SELECT given.*, r.trace_run_id AS known_id,
           (SELECT last_trace_run_id FROM ttops_state)
               + count(*) FILTER (WHERE r.trace_run_id IS NULL) OVER (ORDER BY n) AS next_id
    FROM unnest($1::text[], $2::text[], $3::integer[]) WITH ORDINALITY AS given (trace_uid, sha, file, n)
    LEFT JOIN stored_run r USING (trace_uid)
), added AS (
    INSERT INTO stored_run (trace_run_id, trace_uid, tt_metal_sha, metadata)
    SELECT next_id, trace_uid, sha, ($4::json[])[file] FROM given WHERE known_id IS NULL
    RETURNING trace_run_id
), counted AS (
    UPDATE ttops_state SET last_trace_run_id = newest
    FROM (SELECT max(trace_run_id) AS newest FROM added) AS added
    WHERE newest > last_trace_run_id
), completed AS (
    UPDATE stored_run SET tt_metal_sha = sha FROM given
    WHERE trace_run_id = known_id AND tt_metal_sha IS NULL AND sha IS NOT NULL
)
SELECT coalesce(known_id, next_id) AS trace_run_id, trace_uid,
       NOT EXISTS (SELECT FROM run_source WHERE trace_run_id = known_id) AS is_new -- import_runs.sql may have come first
FROM given
ORDER BY n
