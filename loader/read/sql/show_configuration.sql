-- $1 a configuration id, as in every show_*.sql that reads no results.
-- @hash config_hash
SELECT s.config_hash,
       s.operation_name AS operation,
       s.hardware_name AS hardware,
       s.board_type,
       s.device_series,
       s.card_count,
       s.mesh_name AS mesh,
       to_json(s.mesh_shape) AS mesh_shape,
       to_json(ARRAY(SELECT previous_hash FROM ttnn_previous_hash WHERE configuration_id = $1 ORDER BY 1)) AS previous_hashes,
       c.full_config_json -> 'arguments' AS arguments
FROM ttnn_configuration_summary s
JOIN ttnn_configuration c ON c.ttnn_configuration_id = s.configuration_id
WHERE s.configuration_id = $1::bigint
