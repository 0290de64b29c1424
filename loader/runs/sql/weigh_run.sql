-- What deleting the run $1 would take away.
WITH own AS (
    SELECT configuration_id, count(*) AS executions,
           EXISTS (SELECT FROM ttnn_execution other
                   WHERE other.configuration_id = e.configuration_id AND other.trace_run_id <> $1::bigint) AS is_shared
    FROM ttnn_execution e
    WHERE trace_run_id = $1
    GROUP BY configuration_id
), doomed AS (
    SELECT configuration_id, config_hash FROM own JOIN ttnn_configuration ON ttnn_configuration_id = configuration_id
    WHERE NOT is_shared
), lost_hash AS (
    SELECT config_hash AS hash FROM doomed
    UNION
    SELECT hash FROM previous_hash JOIN doomed USING (configuration_id)
    EXCEPT -- those that will resolve to another configuration
    SELECT config_hash FROM ttnn_configuration
    WHERE NOT EXISTS (SELECT FROM doomed WHERE configuration_id = ttnn_configuration_id)
    EXCEPT
    SELECT hash FROM previous_hash p
    WHERE NOT EXISTS (SELECT FROM doomed WHERE configuration_id = p.configuration_id)
    GROUP BY hash HAVING count(*) = 1
)
SELECT trace_run_id, trace_uid,
       (SELECT count(*) FROM own WHERE NOT is_shared) AS exclusive_configurations,
       (SELECT count(*) FROM own WHERE is_shared) AS shared_configurations,
       (SELECT coalesce(sum(executions), 0) FROM own) AS executions,
       (SELECT count(*) FROM sweep_results
        WHERE reported_hash IN (TABLE lost_hash) AND match IN ('current', 'previous')) AS unlinked_results,
       to_json(ARRAY(SELECT model_name FROM ttnn_model JOIN run_source ON model_id = ttnn_model_id
                     GROUP BY model_name HAVING every(trace_run_id = $1)
                     ORDER BY model_name)) AS exclusive_models
FROM stored_run
WHERE trace_run_id = $1
