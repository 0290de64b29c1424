-- The tests of the selected configurations, but for those on another chip than the one that was traced.
\ir ../../read/sql/parts/selection.sql
, runner AS MATERIALIZED (
    SELECT suite_id, architecture_of(coalesce(runner_card, card_type)) AS chip FROM sweep_suite
), traced AS MATERIALIZED (
    SELECT ttnn_hardware_id AS hardware_id, architecture_of(concat_ws(' ', board_type, device_series)) AS chip
    FROM ttnn_hardware
)
SELECT test_id, configuration_id, coalesce(runner.chip, traced.chip)
FROM resolved_test
JOIN runner USING (suite_id)
JOIN selected ON ttnn_configuration_id = configuration_id
LEFT JOIN traced USING (hardware_id)
WHERE (runner.chip = traced.chip) IS NOT FALSE
