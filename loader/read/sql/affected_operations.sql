-- $1 and $2 pair the number of an explanation with the id of a configuration.
SELECT DISTINCT explanation, operation_id
FROM unnest($1::integer[], $2::bigint[]) AS affected (explanation, ttnn_configuration_id)
JOIN ttnn_configuration USING (ttnn_configuration_id)
