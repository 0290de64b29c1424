-- After the selection. In order of hash, so that ties fall alike in any database.
\ir ../../read/sql/parts/selection.sql
\ir ../../read/sql/parts/usage.sql
SELECT config_hash, ttnn_configuration_id, operation_name, hardware_id, mesh_config_id, coalesce(executions, 0)
FROM selected
JOIN ttnn_operation ON ttnn_operation_id = operation_id
LEFT JOIN (SELECT configuration_id, sum(executions) AS executions FROM usage GROUP BY 1) AS weights
    ON configuration_id = ttnn_configuration_id
ORDER BY config_hash
