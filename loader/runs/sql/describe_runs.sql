-- @hash tt_metal_sha
\ir ../../read/sql/parts/described_runs.sql
-- $2 keeps only the runs of those run sources, unless it is null. $3 puts the newest first.
SELECT trace_run_id, trace_uid, to_json(hardware) AS hardware, board_type, device_series, card_count,
       tt_metal_sha, config_count, traced_at, to_char(loaded_at, 'YYYY-MM-DD"T"HH24:MI:SS"Z"') AS loaded_at,
       machine ->> 'tt_kmd' AS tt_kmd, machine ->> 'tt_smi' AS tt_smi, machine ->> 'tt_firmware' AS tt_firmware,
       pytest_args #>> '{}' AS pytest_args, to_json(models) AS models
FROM described
WHERE $2::integer[] IS NULL OR trace_run_id IN (SELECT trace_run_id FROM run_source WHERE run_source_id = ANY ($2))
ORDER BY CASE WHEN $3::boolean THEN -trace_run_id ELSE trace_run_id END
