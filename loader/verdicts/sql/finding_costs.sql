-- How often each model runs the configurations $6, as ttnn_configuration_model has it but within the selection.
\ir ../../read/sql/parts/selection.sql
SELECT configuration_id, operation_name, model_name, max(in_run)
FROM (SELECT configuration_id, model_id, sum(execution_count) AS in_run
      FROM unnest($6::bigint[]) AS wanted (configuration_id)
      JOIN selected_execution USING (configuration_id) JOIN run_source USING (run_source_id)
      GROUP BY configuration_id, model_id, trace_run_id) AS runs
JOIN ttnn_model ON ttnn_model_id = model_id
JOIN ttnn_configuration_summary USING (configuration_id)
GROUP BY 1, 2, 3
