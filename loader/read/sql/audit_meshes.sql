SELECT ttnn_mesh_config_id AS id, json_build_array(mesh_shape, device_count) AS definition FROM ttnn_mesh_config
