SELECT ttnn_model_id AS id, concat_ws('/', model_name, source_file, hf_model_identifier) AS name,
       ttnn_model_id IN (SELECT * FROM models_matching($1)) AS matches
FROM ttnn_model
