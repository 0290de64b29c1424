-- Configurations traced on a mesh
-- mesh: a shape such as 2x4
-- op=: an operation
-- @hash config_hash
SELECT operation_name AS operation, config_hash, hardware_name AS hardware, mesh_name AS mesh
FROM ttnn_configuration_summary
WHERE (:'mesh' = '' OR mesh_matches(mesh_name, :'mesh'))
  AND (:'op' = '' OR operation_matches(operation_name, :'op'))
ORDER BY operation_name, config_hash;
