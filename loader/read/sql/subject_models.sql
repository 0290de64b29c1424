SELECT ttnn_model_id AS id, model_name, source_file, hf_model_identifier FROM ttnn_model ORDER BY model_name
