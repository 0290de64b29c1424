\ir parts/lock_key.sql
SELECT pg_try_advisory_xact_lock(program, schema) AS taken FROM lock_key
