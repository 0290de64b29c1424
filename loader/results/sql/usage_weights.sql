\ir ../../read/sql/parts/selection.sql
\ir ../../read/sql/parts/usage.sql
SELECT config_hash, model_id, executions
FROM usage JOIN ttnn_configuration ON ttnn_configuration_id = configuration_id
ORDER BY config_hash, model_id
