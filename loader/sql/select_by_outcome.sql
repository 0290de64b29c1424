-- After the selection: $6 a run id or null, $7 whether to take the untested, $8 whether to take the failing.
\ir parts/selection.sql
SELECT ARRAY(
    SELECT config_hash FROM selected
    LEFT JOIN (SELECT configuration_id, max(outcome) AS outcome FROM resolved_result WHERE run_id = $6::integer GROUP BY 1) AS ran
        ON configuration_id = ttnn_configuration_id
    WHERE ($7::boolean AND coalesce(outcome, 'skipped') = 'skipped') OR ($8::boolean AND outcome = 'failed')) AS hashes
