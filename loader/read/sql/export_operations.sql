\ir parts/selection.sql
SELECT operation_name, configurations
FROM (SELECT operation_id, count(*) AS configurations FROM selected GROUP BY operation_id) AS counted
JOIN ttnn_operation ON ttnn_operation_id = operation_id
