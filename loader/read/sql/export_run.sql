\ir parts/described_runs.sql
-- What upstream's reconstruct-trace puts in the metadata.
SELECT trace_run_id, board_type, device_series, card_count, tt_metal_sha, traced_at, pytest_args,
       machine -> 'tt_kmd' AS tt_kmd, machine -> 'tt_smi' AS tt_smi, machine -> 'tt_firmware' AS tt_firmware
FROM described
