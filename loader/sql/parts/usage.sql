-- The weight of each selected configuration in each model, as ttnn_configuration_model has it.
, usage AS MATERIALIZED (
    SELECT configuration_id, model_id, max(in_run) AS executions
    FROM (SELECT configuration_id, model_id, sum(execution_count)::bigint AS in_run
          FROM selected_execution
          JOIN run_source USING (run_source_id)
          WHERE ($1 IS NULL AND $2 IS NULL AND $3 IS NULL AND $4 IS NULL)
             OR configuration_id IN (SELECT ttnn_configuration_id FROM selected)
          GROUP BY configuration_id, model_id, trace_run_id) AS runs
    GROUP BY configuration_id, model_id
)
