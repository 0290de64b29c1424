-- The shared rows that no configuration or execution refers to any more.
WITH operations AS (
    DELETE FROM ttnn_operation WHERE NOT EXISTS (SELECT FROM ttnn_configuration WHERE operation_id = ttnn_operation_id)
), hardware AS (
    DELETE FROM ttnn_hardware WHERE NOT EXISTS (SELECT FROM ttnn_configuration WHERE hardware_id = ttnn_hardware_id)
), meshes AS (
    DELETE FROM ttnn_mesh_config
    WHERE NOT EXISTS (SELECT FROM ttnn_configuration WHERE mesh_config_id = ttnn_mesh_config_id)
), signatures AS (
    DELETE FROM signature s WHERE NOT EXISTS (SELECT FROM ttnn_configuration c WHERE c.signature_id = s.signature_id)
)
DELETE FROM execution_spelling p WHERE NOT EXISTS (SELECT FROM execution e WHERE e.spelling_id = p.spelling_id)
