-- What deleting the run $1 would take away.
WITH own AS (
    SELECT configuration_id, count(*) AS executions,
           EXISTS (SELECT FROM ttnn_execution other
                   WHERE other.configuration_id = e.configuration_id AND other.trace_run_id <> $1::bigint) AS is_shared
    FROM ttnn_execution e
    WHERE trace_run_id = $1
    GROUP BY configuration_id
)
SELECT trace_run_id, trace_uid,
       (SELECT count(*) FROM own WHERE NOT is_shared) AS exclusive_configurations,
       (SELECT count(*) FROM own WHERE is_shared) AS shared_configurations,
       (SELECT coalesce(sum(executions), 0) FROM own) AS executions,
       to_json(ARRAY(SELECT model_name FROM ttnn_model JOIN run_source ON model_id = ttnn_model_id
                     GROUP BY model_name HAVING every(trace_run_id = $1)
                     ORDER BY model_name)) AS exclusive_models
FROM stored_run
WHERE trace_run_id = $1
