-- The configurations that a model runs, the most executed first
-- model: its name, or part of its source file or Hugging Face id
-- op=: an operation
-- @hash config_hash
SELECT m.model_name AS model, c.operation_name AS operation, c.config_hash, c.hardware_name AS hardware,
       c.mesh_name AS mesh, u.execution_count AS executions
FROM ttnn_configuration_model u
JOIN ttnn_model m ON m.ttnn_model_id = u.model_id
JOIN ttnn_configuration_summary c USING (configuration_id)
WHERE (:'model' = '' OR u.model_id IN (SELECT * FROM models_matching(:'model')))
  AND (:'op' = '' OR operation_matches(c.operation_name, :'op'))
ORDER BY m.model_name, u.execution_count DESC, c.config_hash;
