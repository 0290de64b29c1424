-- Goes before a named query, which then sees only the selected rows of these relations.
\ir parts/selection.sql
\ir parts/usage.sql
, ttnn_configuration_model AS NOT MATERIALIZED (
    SELECT configuration_id, model_id, executions AS execution_count FROM usage
), ttnn_configuration_summary AS NOT MATERIALIZED (
    SELECT * FROM ttnn_configuration_summary WHERE configuration_id IN (SELECT ttnn_configuration_id FROM selected)
), selected_test AS (
    SELECT test_id FROM resolved_test WHERE configuration_id IN (SELECT ttnn_configuration_id FROM selected)
), sweep_attempt AS NOT MATERIALIZED (
    SELECT * FROM sweep_attempt WHERE test_id IN (TABLE selected_test)
)
