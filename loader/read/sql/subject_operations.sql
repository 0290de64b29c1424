-- $1 the selected operations, or null for all.
SELECT ttnn_operation_id AS id, operation_name AS name, $1::integer[] IS NULL OR ttnn_operation_id = ANY ($1) AS is_selected
FROM ttnn_operation
ORDER BY operation_name
