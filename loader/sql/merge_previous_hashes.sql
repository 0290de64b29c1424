-- Previous hashes of configurations that were known: $1 to $3 are the columns.
INSERT INTO previous_hash (configuration_id, trace_run_id, hash)
SELECT * FROM unnest($1::bigint[], $2::integer[], $3::text[])
ON CONFLICT DO NOTHING
