-- Configurations with a tensor of a data type
-- dtype: such as bfloat8_b
-- op=: an operation
-- @hash config_hash
SELECT c.operation_name AS operation, c.config_hash, c.hardware_name AS hardware, l.path AS tensor,
       to_json(l.shape) AS shape, l.dtype
FROM ttnn_layout l
JOIN ttnn_configuration_summary c USING (configuration_id)
WHERE enum_matches(l.dtype, :'dtype')
  AND (:'op' = '' OR operation_matches(c.operation_name, :'op'))
ORDER BY c.operation_name, c.config_hash, l.path;
