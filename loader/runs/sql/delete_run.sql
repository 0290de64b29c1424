-- The run $1, and the configurations and models that only it has. All parts see the rows as they were before, and the
-- references are checked when all have run.
WITH run AS (
    DELETE FROM stored_run WHERE trace_run_id = $1::bigint
), sources AS (
    DELETE FROM run_source WHERE trace_run_id = $1 RETURNING run_source_id, model_id
), executions AS (
    DELETE FROM execution WHERE run_source_id IN (SELECT run_source_id FROM sources) RETURNING configuration_id
), configurations AS (
    DELETE FROM ttnn_configuration
    WHERE ttnn_configuration_id IN (SELECT configuration_id FROM executions)
      AND NOT EXISTS (SELECT FROM ttnn_execution WHERE configuration_id = ttnn_configuration_id AND trace_run_id <> $1)
    RETURNING ttnn_configuration_id
), hashes AS (
    DELETE FROM previous_hash WHERE configuration_id IN (TABLE configurations)
)
DELETE FROM ttnn_model
WHERE ttnn_model_id IN (SELECT model_id FROM sources)
  AND NOT EXISTS (SELECT FROM run_source WHERE model_id = ttnn_model_id AND trace_run_id <> $1)
