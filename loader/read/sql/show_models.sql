SELECT model_name AS model, execution_count AS executions, source_file, hf_model_identifier
FROM ttnn_configuration_model
JOIN ttnn_model ON ttnn_model_id = model_id
WHERE configuration_id = $1::bigint
ORDER BY execution_count DESC, model_name
