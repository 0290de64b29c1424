SELECT ttnn_hardware_id AS id, hardware_name AS name, hardware_matches(board_type, device_series, hardware_name, $1) AS matches
FROM ttnn_hardware
ORDER BY hardware_name
