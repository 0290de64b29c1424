-- Configurations with a tensor placed a certain way
-- placement: part of a placement, such as Shard(2) or Replicate,Shard(-1)
-- op=: an operation
-- @hash config_hash
SELECT c.operation_name AS operation, c.config_hash, c.mesh_name AS mesh, l.path AS tensor, to_json(l.shape) AS shape,
       l.placement
FROM ttnn_layout l
JOIN ttnn_configuration_summary c USING (configuration_id)
WHERE placement_matches(l.placement, :'placement')
  AND (:'op' = '' OR operation_matches(c.operation_name, :'op'))
ORDER BY c.operation_name, c.config_hash, l.path;
