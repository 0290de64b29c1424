-- What a run covered and what failed in it, as rows of (section, item); sweep/correlation/correlation.c lists the sections. After the
-- selection: $6 the run, $7 how many untested configurations to list, $8 whether to add the sections of the report.
\ir ../../read/sql/parts/selection.sql
\ir ../../read/sql/parts/usage.sql
\ir parts/run_results.sql
\ir parts/verdicts.sql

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
    UNION ALL SELECT 4, 'heat_map', model_name, operation_name, outcome, configurations, executions FROM model_cell WHERE $8::boolean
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

-- Lists

), untested AS MATERIALIZED (
    SELECT configuration_id, outcome, executions
    FROM (SELECT configuration_id, outcome, sum(executions)::bigint AS executions
          FROM usage JOIN verdict USING (configuration_id)
          WHERE outcome IS NULL OR outcome = 'skipped'
          GROUP BY 1, 2) AS weighed
    JOIN ttnn_configuration ON ttnn_configuration_id = configuration_id
    ORDER BY executions DESC, config_hash
    LIMIT $7::bigint
), listed AS MATERIALIZED (
    SELECT configuration_id FROM result WHERE error IS NOT NULL
    UNION SELECT configuration_id FROM untested
)
\ir parts/described_configurations.sql
, failure AS MATERIALIZED (
    SELECT * FROM result LEFT JOIN described USING (configuration_id) WHERE error IS NOT NULL
), failure_group AS (
    SELECT error, tests, configurations, operations, coalesce(models, '{}') AS models, example_test, example_hash
    FROM (SELECT error, count(*) AS tests, count(DISTINCT configuration_id) AS configurations,
                 array_remove(array_agg(DISTINCT operation), NULL) AS operations,
                 (min(ARRAY[full_test_name, coalesce(config_hash, reported_hash)]))[1] AS example_test,
                 (min(ARRAY[full_test_name, coalesce(config_hash, reported_hash)]))[2] AS example_hash
          FROM failure GROUP BY error) AS grouped
    LEFT JOIN (SELECT error, array_agg(DISTINCT model) AS models
               FROM (SELECT error, unnest(models) AS model FROM failure) AS hits
               GROUP BY error) AS hit USING (error)
)

SELECT CASE dimension WHEN 'heat_map' THEN 'heat_map' ELSE 'coverage' END AS section,
       row_number() OVER (ORDER BY rank, name COLLATE "C", operation) AS n, to_json(t) AS item
FROM (SELECT *, name AS model FROM coverage) AS t
UNION ALL
SELECT 'failures', row_number() OVER (ORDER BY tests DESC, error COLLATE "C"), to_json(t)
FROM failure_group t
UNION ALL
SELECT 'untested', row_number() OVER (ORDER BY executions DESC, config_hash), to_json(t)
FROM (SELECT described.*, executions, coalesce(outcome::text, 'never_run') AS outcome
      FROM untested JOIN described USING (configuration_id)) AS t
UNION ALL
SELECT 'configurations', row_number() OVER (ORDER BY executions DESC, config_hash), to_json(t)
FROM (SELECT config_hash, operation_name AS operation, hardware_name AS hardware, mesh_name AS mesh, models, executions,
             coalesce(outcome::text, 'never_run') AS outcome, error
      FROM verdict
      JOIN ttnn_configuration_summary USING (configuration_id)
      JOIN (SELECT configuration_id, array_agg(model_name ORDER BY model_name COLLATE "C") AS models,
                   sum(executions)::bigint AS executions
            FROM usage JOIN ttnn_model ON ttnn_model_id = model_id GROUP BY 1) AS selected_models USING (configuration_id)
      LEFT JOIN (SELECT configuration_id, left(min(error), 300) AS error FROM failure GROUP BY 1) AS errors USING (configuration_id)
      WHERE $8) AS t
ORDER BY section, n
