-- $1 what the user typed. The find_*.sql statements return every candidate, so that a miss can get a suggestion.
SELECT ttnn_operation_id AS id, operation_name AS name, operation_matches(operation_name, $1) AS matches FROM ttnn_operation
