-- Which models use an operation, with a given memory layout, placement or hardware
-- op: an operation
-- memory_layout=: such as width_sharded
-- placement=: part of a placement, such as Shard(3); with memory_layout, on the same tensor
-- hardware=: such as wormhole, n300 or n300x4
SELECT m.model_name AS model, c.operation_name AS operation, count(*) AS configurations,
       sum(u.execution_count) AS executions
FROM ttnn_configuration_summary c
JOIN ttnn_configuration_model u USING (configuration_id)
JOIN ttnn_model m ON m.ttnn_model_id = u.model_id
WHERE (:'op' = '' OR operation_matches(c.operation_name, :'op'))
  AND (:'hardware' = '' OR hardware_matches(c.board_type, c.device_series, c.hardware_name, :'hardware'))
  AND ((:'memory_layout' = '' AND :'placement' = '') OR c.configuration_id IN (
      SELECT configuration_id FROM ttnn_layout
      WHERE (:'memory_layout' = '' OR enum_matches(memory_layout, :'memory_layout'))
        AND (:'placement' = '' OR placement_matches(placement, :'placement'))))
GROUP BY m.model_name, c.operation_name
ORDER BY executions DESC, m.model_name, c.operation_name;
