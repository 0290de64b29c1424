SELECT run_source_id AS id, trace_run_id, trace_uid, model_name
FROM run_source
JOIN stored_run USING (trace_run_id)
JOIN ttnn_model ON ttnn_model_id = model_id
ORDER BY trace_run_id, model_name
