-- For people: a line for each tensor or memory config, and for each argument that holds neither.
SELECT coalesce(l.path, a.arg_name) AS argument,
       CASE WHEN l.path IS NULL THEN (c.full_config_json -> 'arguments' -> a.arg_name)::text
            ELSE concat_ws(' ',
                '[' || array_to_string(c.tensor_extents[l.first_extent:l.last_extent], ', ') || ']',
                split_part(l.dtype, '.', -1), split_part(l.layout, '.', -1), split_part(l.buffer_type, '.', -1),
                split_part(l.memory_layout, '.', -1), 'shard ' || array_to_string(l.shard_shape, 'x'),
                replace(replace(l.placement, 'Placement', ''), '''', ''))
       END AS value
FROM ttnn_configuration c
JOIN signature_argument a USING (signature_id)
LEFT JOIN signature_layout l ON (l.signature_id, l.argument_ordinal) = (a.signature_id, a.ordinal)
WHERE c.ttnn_configuration_id = $1::bigint
ORDER BY a.arg_index, a.ordinal, l.ordinal
