-- $1 a LIKE pattern for any of a model's names. Without a %, it may be any part of one.
WITH spelling AS MATERIALIZED ( -- so that each is parsed once, not once for each execution
    SELECT spelling_id,
           members ->> 'pytest_args' AS pytest_args,
           members -> 'machine_info' ->> 'tt_kmd' AS tt_kmd,
           members -> 'machine_info' ->> 'tt_smi' AS tt_smi,
           members -> 'machine_info' ->> 'tt_firmware' AS tt_firmware
    FROM execution_spelling
)
SELECT trace_run_id, model_name AS model, hardware_name AS hardware, count(DISTINCT configuration_id) AS config_count,
       pytest_args, min(tt_kmd) AS tt_kmd, min(tt_smi) AS tt_smi, min(tt_firmware) AS tt_firmware,
       source_file, hf_model_identifier
FROM ttnn_model
JOIN run_source ON model_id = ttnn_model_id
JOIN execution USING (run_source_id)
JOIN spelling USING (spelling_id)
JOIN ttnn_configuration_summary USING (configuration_id)
WHERE EXISTS (SELECT FROM unnest(ARRAY[source_file, hf_model_identifier, model_name]) AS name
              WHERE name ILIKE CASE WHEN strpos($1, '%') > 0 THEN $1 ELSE '%' || $1 || '%' END ESCAPE '')
GROUP BY trace_run_id, ttnn_model_id, hardware_name, pytest_args
ORDER BY source_file, model_name, pytest_args NULLS FIRST, hardware_name, trace_run_id DESC
