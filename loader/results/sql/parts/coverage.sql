-- Gives `coverage`: `verdict` and `usage` counted in all, by model, operation and hardware, and if $12 for the heat map.
, used_cell AS (
    SELECT model_id, operation_id, hardware_id, outcome, count(*) AS configurations, sum(executions) AS executions
    FROM usage JOIN verdict USING (configuration_id) GROUP BY 1, 2, 3, 4
), platform_cell AS (
    -- A configuration counts once, however many models use it, but their executions add up.
    SELECT operation_name, coalesce(hardware_name, 'unknown') AS hardware_name, outcome, configurations, executions
    FROM (SELECT operation_id, hardware_id, outcome, count(*) AS configurations, 0 AS executions FROM verdict GROUP BY 1, 2, 3
          UNION ALL
          SELECT operation_id, hardware_id, outcome, 0, sum(executions) FROM used_cell GROUP BY 1, 2, 3) AS cells
    JOIN ttnn_operation ON ttnn_operation_id = operation_id
    LEFT JOIN ttnn_hardware ON ttnn_hardware_id = hardware_id
), model_cell AS (
    SELECT model_name, operation_name, outcome, configurations, executions
    FROM used_cell
    JOIN ttnn_model ON ttnn_model_id = model_id
    JOIN ttnn_operation ON ttnn_operation_id = operation_id
), cell (rank, dimension, name, operation, outcome, configurations, executions) AS (
    SELECT 0, 'total', 'total', NULL::text, NULL::sweep_outcome, 0, 0 -- so that there is a total of nothing too
    UNION ALL SELECT 0, 'total', 'total', NULL, outcome, configurations, executions FROM platform_cell
    UNION ALL SELECT 1, 'model', model_name, NULL, outcome, configurations, executions FROM model_cell
    UNION ALL SELECT 2, 'operation', operation_name, NULL, outcome, configurations, executions FROM platform_cell
    UNION ALL SELECT 3, 'hardware', hardware_name, NULL, outcome, configurations, executions FROM platform_cell
    UNION ALL SELECT 4, 'heat_map', model_name, operation_name, outcome, configurations, executions FROM model_cell WHERE $12::boolean
), counted AS (
    SELECT rank, dimension, name, operation,
           sum(configurations) AS configurations,
           coalesce(sum(configurations) FILTER (WHERE outcome = 'passed'), 0) AS passed,
           coalesce(sum(configurations) FILTER (WHERE outcome = 'failed'), 0) AS failed,
           coalesce(sum(configurations) FILTER (WHERE outcome = 'skipped'), 0) AS skipped,
           coalesce(sum(configurations) FILTER (WHERE outcome IS NULL), 0) AS never_run,
           sum(executions) AS executions,
           coalesce(sum(executions) FILTER (WHERE outcome = 'passed'), 0) AS passed_executions,
           coalesce(sum(executions) FILTER (WHERE outcome = 'failed'), 0) AS failed_executions,
           coalesce(sum(executions) FILTER (WHERE outcome = 'skipped'), 0) AS skipped_executions,
           coalesce(sum(executions) FILTER (WHERE outcome IS NULL), 0) AS never_run_executions
    FROM cell
    GROUP BY rank, dimension, name, operation
), coverage AS (
    -- Cut rather than rounded, so that 100 always means all.
    SELECT *, trunc(100 * (passed + failed) / nullif(configurations, 0), 2) AS coverage,
           trunc(100 * (passed_executions + failed_executions) / nullif(executions, 0), 2) AS weighted_coverage
    FROM counted
)
