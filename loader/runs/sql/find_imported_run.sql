-- The uid that an import gave to the run $1, unless the file, whose metadata is $2, was loaded as a run without one.
SELECT trace_uid
FROM stored_run r
WHERE trace_run_id = $1::bigint
  AND EXISTS (SELECT FROM run_source s WHERE s.trace_run_id = r.trace_run_id AND machine_key IS NULL)
  AND (metadata::text = $2
       OR NOT EXISTS (SELECT FROM stored_run JOIN run_source USING (trace_run_id)
                      WHERE machine_key IS NOT NULL AND metadata::text = $2))
