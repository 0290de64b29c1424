-- @hash tt_metal_sha
SELECT trace_run_id, trace_uid, tt_metal_sha, model_name AS model, sum(execution_count) AS executions
FROM ttnn_execution
JOIN stored_run USING (trace_run_id)
JOIN ttnn_model ON ttnn_model_id = model_id
WHERE configuration_id = $1::bigint
GROUP BY trace_run_id, trace_uid, tt_metal_sha, model_name
ORDER BY trace_run_id, model_name
