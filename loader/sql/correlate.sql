-- Every section of a correlation, as rows of (section, item); sweep/correlation.c lists them. It is one statement so that
-- they share the work. After the selection: $6 the run, $7 the baseline or null, $8 the slow-down in percent, $9 how
-- many untested configurations to list, $10 whether to add the sections that only the report shows.
\ir parts/selection.sql
\ir parts/usage.sql

, result AS MATERIALIZED (
    SELECT run_id, configuration_id, vector_hash, has_hash, match, full_test_name, card_type, outcome, status,
           duration, duration_metric,
           -- Addresses and backtraces differ between two failures of one cause.
           CASE WHEN outcome = 'failed' AND run_id = $6 THEN coalesce(
               nullif(rtrim(regexp_replace(split_part(error_message, E'\nbacktrace:', 1), '0x[0-9a-fA-F]{6,}', '0x...', 'g'),
                            E' \n'), ''),
               status, 'failed') END AS error
    FROM resolved_result
    WHERE run_id IN ($6::integer, $7::integer)

-- Coverage, to which a replay adds nothing

), verdict AS MATERIALIZED (
    SELECT c.ttnn_configuration_id AS configuration_id, c.operation_id, c.hardware_id, ran.outcome
    FROM selected c
    LEFT JOIN (SELECT configuration_id, max(outcome) AS outcome FROM result
               WHERE run_id = $6 AND NOT (SELECT is_replay FROM sweep_run WHERE run_id = $6) GROUP BY 1) AS ran
        ON ran.configuration_id = c.ttnn_configuration_id
), used_cell AS (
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
    UNION ALL SELECT 4, 'heat_map', model_name, operation_name, outcome, configurations, executions FROM model_cell WHERE $10::boolean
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

-- Changes. Tests pair on the resolved configuration, so a baseline with older hashes still compares.

), pair AS (
    SELECT full_test_name, card_type, configuration_id,
           min(CASE WHEN has_hash THEN vector_hash END) AS reported_hash,
           max(outcome) FILTER (WHERE run_id = $6) AS outcome,
           max(outcome) FILTER (WHERE run_id = $7) AS outcome_before,
           min(status) FILTER (WHERE run_id = $6) AS status,
           min(status) FILTER (WHERE run_id = $7) AS status_before,
           min(duration) FILTER (WHERE run_id = $6) AS duration,
           min(duration) FILTER (WHERE run_id = $7) AS duration_before,
           nullif(min(duration_metric COLLATE "C"), max(duration_metric COLLATE "C")) IS NULL AS same_metric,
           min(duration_metric COLLATE "C") AS metric,
           min(error) AS error
    FROM result
    WHERE $7 IS NOT NULL
    GROUP BY full_test_name, card_type, configuration_id, CASE WHEN configuration_id IS NULL THEN vector_hash END
), change AS MATERIALIZED (
    SELECT * FROM (
        SELECT *, CASE WHEN outcome_before = 'failed' THEN CASE WHEN outcome = 'passed' THEN 'fixes' END
                       WHEN outcome_before IS DISTINCT FROM 'passed' THEN NULL
                       WHEN outcome = 'failed' THEN 'new_failures'
                       WHEN outcome IS DISTINCT FROM 'passed' THEN
                           -- What the selection leaves out was not meant to run.
                           CASE WHEN configuration_id IS NULL OR configuration_id IN (SELECT configuration_id FROM verdict)
                                THEN 'missing' END
                       -- Floats rule most out quickly; decimals then decide exactly.
                       WHEN same_metric AND duration > duration_before * (1 + $8::numeric / 101)::double precision
                            AND 100 * duration::numeric > (100 + $8::numeric) * duration_before::numeric THEN 'slowdowns'
                  END AS section
        FROM pair) AS judged
    WHERE section IS NOT NULL

-- Lists

), untested AS MATERIALIZED (
    SELECT configuration_id, outcome, executions
    FROM (SELECT configuration_id, outcome, sum(executions)::bigint AS executions
          FROM usage JOIN verdict USING (configuration_id)
          WHERE outcome IS NULL OR outcome = 'skipped'
          GROUP BY 1, 2) AS weighed
    JOIN ttnn_configuration ON ttnn_configuration_id = configuration_id
    ORDER BY executions DESC, config_hash
    LIMIT $9::bigint
), listed AS MATERIALIZED (
    SELECT configuration_id FROM change
    UNION SELECT configuration_id FROM result WHERE error IS NOT NULL
    UNION SELECT configuration_id FROM untested
), described AS MATERIALIZED (
    SELECT configuration_id, config_hash, operation_name AS operation, hardware_name AS hardware, mesh_name AS mesh, models
    FROM ttnn_configuration_summary
    JOIN (SELECT configuration_id, array_agg(DISTINCT model_name COLLATE "C") AS models
          FROM execution JOIN run_source USING (run_source_id) JOIN ttnn_model ON ttnn_model_id = model_id
          WHERE configuration_id = ANY (ARRAY(TABLE listed))
          GROUP BY configuration_id) AS users USING (configuration_id)
    WHERE configuration_id = ANY (ARRAY(TABLE listed))
), failure AS MATERIALIZED (
    SELECT * FROM result LEFT JOIN described USING (configuration_id) WHERE error IS NOT NULL
), failure_group AS (
    SELECT error, tests, configurations, operations, coalesce(models, '{}') AS models, example_test, example_hash
    FROM (SELECT error, count(*) AS tests, count(DISTINCT configuration_id) AS configurations,
                 array_remove(array_agg(DISTINCT operation), NULL) AS operations,
                 (min(ARRAY[full_test_name, coalesce(config_hash, CASE WHEN has_hash THEN vector_hash END)]))[1] AS example_test,
                 (min(ARRAY[full_test_name, coalesce(config_hash, CASE WHEN has_hash THEN vector_hash END)]))[2] AS example_hash
          FROM failure GROUP BY error) AS grouped
    LEFT JOIN (SELECT error, array_agg(DISTINCT model) AS models
               FROM (SELECT error, unnest(models) AS model FROM failure) AS hits
               GROUP BY error) AS hit USING (error)
)

SELECT 'results' AS section, 0 AS n, to_json(t) AS item
FROM (SELECT
\ir parts/result_counts.sql
      FROM result WHERE run_id = $6) AS t
UNION ALL
SELECT CASE dimension WHEN 'heat_map' THEN 'heat_map' ELSE 'coverage' END,
       row_number() OVER (ORDER BY rank, name COLLATE "C", operation), to_json(t)
FROM (SELECT *, name AS model FROM coverage) AS t
UNION ALL
SELECT section, row_number() OVER (ORDER BY CASE section WHEN 'slowdowns' THEN slowdown END DESC, test, hash, card_type), to_json(t)
FROM (SELECT section, full_test_name AS test, coalesce(config_hash, reported_hash) AS hash, config_hash, operation, card_type,
             coalesce(models, '{}') AS models, status, status_before, error, metric, duration, duration_before,
             round((100 * (duration / duration_before - 1))::numeric, 1) AS slowdown
      FROM change LEFT JOIN described USING (configuration_id)) AS t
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
      WHERE $10) AS t
ORDER BY section, n
