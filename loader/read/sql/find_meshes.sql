SELECT ttnn_mesh_config_id AS id, mesh_name AS name, mesh_matches(mesh_name, $1) AS matches
FROM ttnn_mesh_config
ORDER BY device_count, mesh_name
