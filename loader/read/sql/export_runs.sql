-- What a file must say of the runs whose ids are in $1, so that loading it gives them again.
SELECT trace_uid, tt_metal_sha, metadata,
       EXISTS (SELECT FROM run_source s WHERE s.trace_run_id = r.trace_run_id AND machine_key IS NOT NULL)::integer
           AS anonymous
FROM stored_run r
WHERE trace_run_id = ANY ($1::integer[])
