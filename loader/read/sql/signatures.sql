-- $1 hashes. `number` is the place of each in that list, from 0. A previous hash stands for any of its configurations,
-- which differ only in their mesh. The OFFSET keeps each a lookup, in a transaction that prefers hash joins too.
SELECT number - 1 AS number, operation_name, full_config_json
FROM unnest($1::text[]) WITH ORDINALITY AS wanted (hash, number),
LATERAL (
    SELECT (SELECT operation_name FROM ttnn_operation WHERE ttnn_operation_id = operation_id), full_config_json
    FROM ttnn_configuration
    WHERE ttnn_configuration_id = coalesce(
        (SELECT ttnn_configuration_id FROM ttnn_configuration WHERE config_hash = wanted.hash),
        (SELECT min(configuration_id) FROM previous_hash p WHERE p.hash = wanted.hash))
    OFFSET 0
) AS found
