-- The lines that are worth a checkpoint, each with its latest run. Drops the checkpoints of all others.
WITH kept AS (
    SELECT line, (array_agg(run_id ORDER BY position DESC))[1] AS run_id
    FROM sweep_run_order
    WHERE NOT is_replay AND NOT is_pull_request
    GROUP BY line
    ORDER BY (line = (TABLE default_line)) IS TRUE DESC, max(position) DESC
    LIMIT 4
), dropped AS (
    DELETE FROM history_checkpoint c WHERE NOT EXISTS (SELECT FROM kept WHERE kept.line IS NOT DISTINCT FROM c.line)
)
TABLE kept
