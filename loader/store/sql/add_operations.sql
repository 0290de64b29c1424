-- $1 names. Like every add_*.sql, stores those that are new and returns the id of each, in the order given.
WITH given AS (
    SELECT * FROM unnest($1::text[]) WITH ORDINALITY AS given (operation_name, n)
), added AS (
    INSERT INTO ttnn_operation (operation_name)
    SELECT operation_name FROM given
    WHERE NOT EXISTS (SELECT FROM ttnn_operation o WHERE o.operation_name = given.operation_name)
    ORDER BY n
    RETURNING *
)
SELECT ttnn_operation_id AS id
FROM given JOIN (TABLE ttnn_operation UNION ALL TABLE added) AS stored USING (operation_name)
ORDER BY n
