-- $1 hashes. Returns the id of each, or null. The subquery makes it one index probe a hash, whatever the statistics.
SELECT (SELECT ttnn_configuration_id FROM ttnn_configuration WHERE config_hash = hash) AS id
FROM unnest($1::text[]) WITH ORDINALITY AS given (hash, n)
ORDER BY n
