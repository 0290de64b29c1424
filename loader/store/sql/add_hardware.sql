-- $1 [board type, device series, card count] of each.
WITH given AS (
    SELECT ARRAY[hardware ->> 0, hardware ->> 1, hardware ->> 2] AS key, n
    FROM unnest($1::json[]) WITH ORDINALITY AS given (hardware, n)
), added AS (
    INSERT INTO ttnn_hardware (board_type, device_series, card_count)
    SELECT key[1], key[2], key[3]::integer FROM given
    WHERE key NOT IN (SELECT ARRAY[board_type, device_series, card_count::text] FROM ttnn_hardware)
    ORDER BY n
    RETURNING *
)
SELECT ttnn_hardware_id AS id
FROM given JOIN (TABLE ttnn_hardware UNION ALL TABLE added) AS stored
    ON key = ARRAY[board_type, device_series, card_count::text]
ORDER BY n
