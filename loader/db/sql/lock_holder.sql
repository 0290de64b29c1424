\ir parts/lock_key.sql
-- No row if the lock has just been released. The start of another role's transaction may be hidden.
SELECT concat_ws(', ', nullif(a.application_name, ''), 'role ' || a.usename, 'server process ' || l.pid,
                 'at work for ' || round(extract(epoch FROM clock_timestamp() - a.xact_start)) || ' s') AS holder
FROM lock_key k
JOIN pg_locks l ON (l.classid, l.objid, l.objsubid) = (k.program::oid, k.schema::oid, 2)
JOIN pg_stat_activity a ON a.pid = l.pid
WHERE l.locktype = 'advisory' AND l.granted AND a.datname = current_database()
