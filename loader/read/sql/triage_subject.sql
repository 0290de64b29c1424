-- The configuration whose current hash is $1, if there is one.
SELECT hardware_name AS hardware, mesh_name AS mesh, full_config_json -> 'arguments' AS arguments
FROM ttnn_configuration
LEFT JOIN ttnn_hardware ON ttnn_hardware_id = hardware_id
LEFT JOIN ttnn_mesh_config ON ttnn_mesh_config_id = mesh_config_id
WHERE config_hash = $1
