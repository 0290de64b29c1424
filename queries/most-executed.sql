-- The configurations that run most often, over all models or one
-- limit=20: how many
-- op=: an operation
-- model=: its name, or part of its source file or Hugging Face id
-- @hash config_hash
SELECT c.operation_name AS operation, c.config_hash, c.hardware_name AS hardware, c.mesh_name AS mesh, u.model_count,
       u.executions
FROM (SELECT configuration_id, count(*) AS model_count, sum(execution_count) AS executions
      FROM ttnn_configuration_model
      WHERE :'model' = '' OR model_id IN (SELECT * FROM models_matching(:'model'))
      GROUP BY configuration_id) AS u
JOIN ttnn_configuration_summary c USING (configuration_id)
WHERE :'op' = '' OR operation_matches(c.operation_name, :'op')
ORDER BY u.executions DESC, c.config_hash
LIMIT :'limit'::bigint;
