-- After the selection: $6 whether the text is wanted, $7 whether the models are. `uses` has pairs of a model and its
-- executions, which are counted as in ttnn_configuration_model.
\ir parts/selection.sql
SELECT ttnn_configuration_id,
       config_hash,
       operation_id,
       hardware_id,
       mesh_config_id,
       CASE WHEN $6::boolean THEN full_config_json END AS body,
       CASE WHEN $7::boolean THEN ARRAY(
           SELECT ARRAY[model_id, max(in_run)]
           FROM (SELECT model_id, sum(execution_count) AS in_run
                 FROM selected_execution JOIN run_source USING (run_source_id)
                 WHERE configuration_id = ttnn_configuration_id
                 GROUP BY model_id, trace_run_id) AS runs
           GROUP BY model_id
       ) END AS uses
FROM selected
