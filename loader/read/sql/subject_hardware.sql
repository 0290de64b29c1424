SELECT ttnn_hardware_id AS id, board_type, device_series, hardware_name FROM ttnn_hardware ORDER BY hardware_name
