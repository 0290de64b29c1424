-- Configurations, models and executions by operation and hardware
-- op=: an operation
-- hardware=: such as wormhole, n300 or n300x4
SELECT c.operation_name AS operation, c.hardware_name AS hardware, count(DISTINCT configuration_id) AS configurations,
       count(DISTINCT u.model_id) AS model_count, sum(u.execution_count) AS executions
FROM ttnn_configuration_summary c
JOIN ttnn_configuration_model u USING (configuration_id)
WHERE (:'op' = '' OR operation_matches(c.operation_name, :'op'))
  AND (:'hardware' = '' OR hardware_matches(c.board_type, c.device_series, c.hardware_name, :'hardware'))
GROUP BY c.operation_name, c.hardware_name
ORDER BY c.operation_name, c.hardware_name;
