INSERT INTO plan_shard (plan_id, shard_name, hardware_name, config_hashes) VALUES ($1::integer, $2, $3, $4::text[])
