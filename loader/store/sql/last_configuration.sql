SELECT coalesce(max(ttnn_configuration_id), 0) AS id FROM ttnn_configuration
