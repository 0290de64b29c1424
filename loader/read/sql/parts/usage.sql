-- The weight of each selected configuration in each model, as ttnn_configuration_model has it.
, execution_of_selected AS NOT MATERIALIZED (
    -- The join is needed only if configurations are selected by something other than their executions.
    SELECT * FROM selected_execution WHERE num_nonnulls($1, $2, $3, $4) = 0
    UNION ALL
    SELECT e.* FROM selected JOIN selected_execution e ON configuration_id = ttnn_configuration_id
    WHERE num_nonnulls($1, $2, $3, $4) > 0
), source AS (
    -- Most runs have one source for a model, and their counts need no adding up.
    SELECT run_source_id, model_id, trace_run_id, count(*) OVER (PARTITION BY trace_run_id, model_id) = 1 AS is_alone
    FROM run_source
), usage AS MATERIALIZED (
    SELECT configuration_id, model_id, max(in_run) AS executions
    FROM (SELECT configuration_id, model_id, execution_count AS in_run
          FROM execution_of_selected JOIN source USING (run_source_id)
          WHERE is_alone
          UNION ALL
          SELECT configuration_id, model_id, sum(execution_count)::bigint
          FROM execution_of_selected JOIN source USING (run_source_id)
          WHERE NOT is_alone
          GROUP BY configuration_id, model_id, trace_run_id) AS runs
    GROUP BY configuration_id, model_id
)
