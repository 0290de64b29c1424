-- What a run covered and what failed in it, as rows of (section, item); sweep/correlation/correlation.c lists the
-- sections. After the selection: $6 the run, $7 whether only the selected configurations count, $8 how many untested
-- ones to list, $9 whether to add the sections of the report.
\ir ../../read/sql/parts/selection.sql
\ir ../../read/sql/parts/usage.sql
\ir parts/narrowed_tests.sql
\ir parts/run_results.sql
\ir parts/verdicts.sql
\ir parts/coverage.sql
, untested AS MATERIALIZED (
    SELECT configuration_id, outcome, executions
    FROM (SELECT configuration_id, outcome, sum(executions)::bigint AS executions
          FROM usage JOIN verdict USING (configuration_id)
          WHERE outcome IS NULL OR outcome = 'skipped'
          GROUP BY 1, 2) AS weighed
    ORDER BY executions DESC, (SELECT config_hash FROM ttnn_configuration WHERE ttnn_configuration_id = configuration_id)
    LIMIT $8::bigint
), listed AS MATERIALIZED (
    SELECT configuration_id FROM result WHERE error IS NOT NULL
    UNION SELECT configuration_id FROM untested
)
\ir parts/described_configurations.sql
\ir parts/failure_groups.sql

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
      WHERE $9) AS t
ORDER BY section, n
