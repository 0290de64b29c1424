-- Each selected configuration in each model, with its text if it is a matmul or linear.
\ir ../../read/sql/parts/selection.sql
\ir ../../read/sql/parts/usage.sql
SELECT configuration_id, model_name, hardware_name, operation_name, config_hash, executions,
       CASE WHEN base_operation_name IN ('matmul', 'linear') THEN full_config_json END
FROM usage
JOIN ttnn_configuration ON ttnn_configuration_id = configuration_id
JOIN ttnn_model ON ttnn_model_id = model_id
JOIN ttnn_operation ON ttnn_operation_id = operation_id
LEFT JOIN ttnn_hardware ON ttnn_hardware_id = hardware_id
