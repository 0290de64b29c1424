-- $1 definitions, as loader/store/store.h describes them.
WITH given AS (
    SELECT definition, sha256(convert_to(definition::text, 'UTF8')) AS digest, n
    FROM unnest($1::json[]) WITH ORDINALITY AS given (definition, n)
), known AS MATERIALIZED (
    SELECT *, (SELECT signature_id FROM signature s WHERE s.digest = given.digest) AS known_id FROM given
), added AS (
    INSERT INTO signature (digest) SELECT digest FROM known WHERE known_id IS NULL ORDER BY n RETURNING *
), arguments AS (
    INSERT INTO signature_argument (signature_id, ordinal, arg_name, arg_index, is_tensor, is_tensor_list)
    SELECT signature_id, ordinal, a ->> 0, (a ->> 1)::integer, (a ->> 2)::boolean, (a ->> 3)::boolean
    FROM added JOIN given USING (digest),
         json_array_elements(definition -> 'arguments') WITH ORDINALITY AS arguments (a, ordinal)
), layouts AS (
    INSERT INTO signature_layout (signature_id, ordinal, argument_ordinal, path, is_tensor, first_extent, last_extent,
                                  dtype, layout, storage_type, memory_layout, buffer_type,
                                  shard_shape, shard_grid, shard_orientation, placement, tensor_placement)
    SELECT signature_id, ordinal, (l ->> 0)::integer, l ->> 1, (l ->> 2)::boolean, (l ->> 3)::integer, (l ->> 4)::integer,
           l ->> 5, l ->> 6, l ->> 7, l ->> 8, l ->> 9,
           translate(l ->> 10, '[]', '{}')::integer[], nullif((l -> 11)::text, 'null')::json, l ->> 12, l ->> 13,
           nullif((l -> 14)::text, 'null')::json
    FROM added JOIN given USING (digest),
         json_array_elements(definition -> 'layouts') WITH ORDINALITY AS layouts (l, ordinal)
)
SELECT coalesce(known_id, signature_id) AS id FROM known LEFT JOIN added USING (digest) ORDER BY n
