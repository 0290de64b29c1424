SELECT ttnn_mesh_config_id AS id, mesh_name FROM ttnn_mesh_config
