-- Previous hashes of configurations that were known: $1 and $2 are the columns.
INSERT INTO previous_hash (configuration_id, hash)
SELECT * FROM unnest($1::bigint[], $2::text[])
ON CONFLICT DO NOTHING
