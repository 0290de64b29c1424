-- The runs whose ids are in $1, or all for null. Of a run with several machines, the one with the most executions
-- speaks for it.
WITH usage AS (
    SELECT trace_run_id, hardware_id, spelling_id, count(*) AS executions
    FROM run_source
    JOIN execution USING (run_source_id)
    JOIN ttnn_configuration ON ttnn_configuration_id = configuration_id
    WHERE $1::integer[] IS NULL OR trace_run_id = ANY ($1)
    GROUP BY trace_run_id, hardware_id, spelling_id
), typical AS (
    SELECT DISTINCT ON (trace_run_id) * FROM usage ORDER BY trace_run_id, executions DESC, spelling_id
), described AS (
    SELECT r.*, h.board_type, h.device_series, h.card_count,
           members -> 'machine_info' AS machine,
           coalesce(members -> 'pytest_args', r.metadata -> 'pytest_args') AS pytest_args,
           coalesce(r.metadata ->> 'traced_at', to_char(r.loaded_at, 'YYYY-MM-DD"T"HH24:MI:SS"Z"')) AS traced_at,
           ARRAY(SELECT DISTINCT hardware_name COLLATE "C"
                 FROM usage JOIN ttnn_hardware ON ttnn_hardware_id = hardware_id
                 WHERE trace_run_id = r.trace_run_id ORDER BY 1) AS hardware,
           ARRAY(SELECT DISTINCT model_name COLLATE "C"
                 FROM run_source JOIN ttnn_model ON ttnn_model_id = model_id
                 WHERE trace_run_id = r.trace_run_id ORDER BY 1) AS models
    FROM trace_run r
    JOIN typical USING (trace_run_id)
    JOIN execution_spelling USING (spelling_id)
    LEFT JOIN ttnn_hardware h ON h.ttnn_hardware_id = hardware_id
)
