SELECT ttnn_model_id AS id, model_name AS name, ttnn_model_id IN (SELECT * FROM models_matching($1)) AS matches
FROM ttnn_model
