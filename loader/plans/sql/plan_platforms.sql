-- $1 hardware ids and $2 mesh ids, in pairs. Upstream's ARCH_NAME for a Wormhole has its stepping.
SELECT hardware_name AS hardware, mesh_name AS mesh,
       replace(architecture_of(concat_ws(' ', board_type, device_series)), 'wormhole', 'wormhole_b0') AS arch
FROM unnest($1::integer[], $2::integer[]) WITH ORDINALITY AS platform (hardware_id, mesh_id, number)
LEFT JOIN ttnn_hardware ON ttnn_hardware_id = hardware_id
LEFT JOIN ttnn_mesh_config ON ttnn_mesh_config_id = mesh_id
ORDER BY number
