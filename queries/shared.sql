-- Configurations that several models run
-- min_models=2: how many at least
-- op=: an operation
-- @hash config_hash
SELECT c.operation_name AS operation, c.config_hash, c.hardware_name AS hardware, c.mesh_name AS mesh, u.executions,
       to_json(u.models) AS models
FROM (SELECT configuration_id, array_agg(model_name ORDER BY model_name) AS models, sum(execution_count) AS executions
      -- As in ttnn_configuration_model, which --model would leave with no other model to share with.
      FROM (SELECT configuration_id, model_id, max(in_run) AS execution_count
            FROM (SELECT configuration_id, model_id, sum(execution_count) AS in_run
                  FROM ttnn_execution GROUP BY configuration_id, model_id, trace_run_id) AS runs
            GROUP BY configuration_id, model_id) AS of_every_model
      JOIN ttnn_model ON ttnn_model_id = model_id
      GROUP BY configuration_id
      HAVING count(*) >= :'min_models'::integer) AS u
JOIN ttnn_configuration_summary c USING (configuration_id)
WHERE :'op' = '' OR operation_matches(c.operation_name, :'op')
ORDER BY cardinality(u.models) DESC, u.executions DESC, c.config_hash;
