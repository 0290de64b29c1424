\ir parts/selection.sql
SELECT run_source_id AS id, source, coalesce(machine_key, trace_uid) AS scope, trace_run_id
FROM (SELECT DISTINCT run_source_id
      FROM selected JOIN selected_execution ON configuration_id = ttnn_configuration_id) AS used
JOIN run_source USING (run_source_id)
JOIN stored_run USING (trace_run_id)
ORDER BY trace_run_id
