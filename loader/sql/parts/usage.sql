-- The weight of each selected configuration in each model, as ttnn_configuration_model has it.
, usage AS MATERIALIZED (
    SELECT configuration_id, model_id, max(in_run) AS executions
    FROM (SELECT configuration_id, model_id, sum(execution_count)::bigint AS in_run
          FROM execution_of_selected
          JOIN run_source USING (run_source_id)
          GROUP BY configuration_id, model_id, trace_run_id) AS runs
    GROUP BY configuration_id, model_id
)
