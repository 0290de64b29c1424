-- Every model, with how much it runs
SELECT m.ttnn_model_id AS model_id, m.model_name AS model, m.model_family, m.is_lead_model,
       count(*) AS configurations, sum(u.execution_count) AS executions,
       m.source_file, m.hf_model_identifier
FROM ttnn_model m
JOIN ttnn_configuration_model u ON u.model_id = m.ttnn_model_id
GROUP BY m.ttnn_model_id
ORDER BY m.model_name;
