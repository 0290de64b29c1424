-- $1 the schema. Reads the catalogues, since to_regclass() can be stale after a wait for the lock.
SELECT has_schema_privilege(n.oid, 'USAGE') AS usable,
       EXISTS (SELECT FROM pg_class WHERE relnamespace = n.oid AND relname = 'ttops_migration') AS ours,
       (SELECT min(relname) FROM pg_class WHERE relnamespace = n.oid AND relkind IN ('r', 'p', 'v', 'm', 'f')) AS relation
FROM pg_namespace n
WHERE n.nspname = $1
