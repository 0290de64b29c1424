\ir parts/lock_key.sql
SELECT pg_advisory_xact_lock(program, schema) FROM lock_key
