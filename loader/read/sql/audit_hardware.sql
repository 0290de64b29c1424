-- The audit_*.sql statements give rows back in the form in which add_*.sql takes them.
SELECT ttnn_hardware_id AS id, json_build_array(board_type, device_series, card_count) AS definition FROM ttnn_hardware
