\ir ../../read/sql/parts/selection.sql
\ir ../../read/sql/parts/usage.sql
SELECT config_hash, model_id, executions, operation_name
FROM usage JOIN ttnn_configuration ON ttnn_configuration_id = configuration_id
JOIN ttnn_operation ON ttnn_operation_id = operation_id
ORDER BY config_hash, model_id
