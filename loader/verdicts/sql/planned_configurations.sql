-- After the selection: $6 a plan. As selected_configurations.sql, with the shard of each.
\ir ../../read/sql/parts/selection.sql
SELECT ttnn_configuration_id, config_hash, shard_name, hardware_name
FROM selected
JOIN (SELECT shard_name, hardware_name, unnest(config_hashes) AS config_hash FROM plan_shard WHERE plan_id = $6::integer)
    AS planned USING (config_hash)
