COPY ttnn_configuration (ttnn_configuration_id, operation_id, hardware_id, mesh_config_id, signature_id,
                         config_hash, tensor_extents, full_config_json)
FROM STDIN (FORMAT binary)
