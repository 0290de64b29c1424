\ir parts/selection.sql
SELECT signature_id AS id, json_build_object(
    'arguments', ARRAY(SELECT json_build_array(arg_name, arg_index, is_tensor, is_tensor_list)
                       FROM signature_argument a WHERE a.signature_id = used.signature_id ORDER BY ordinal),
    'layouts', ARRAY(SELECT json_build_array(argument_ordinal, path, is_tensor, first_extent, last_extent,
                                             dtype, layout, storage_type, memory_layout, buffer_type,
                                             shard_shape, shard_grid, shard_orientation, placement, tensor_placement)
                     FROM signature_layout l WHERE l.signature_id = used.signature_id ORDER BY ordinal)) AS definition
FROM (SELECT DISTINCT signature_id FROM selected) AS used
