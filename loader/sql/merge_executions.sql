-- Executions of configurations that were known: $1 to $4 are the columns. The largest count wins, and the first
-- spelling stays. Rows that change nothing are left out first, because ON CONFLICT would lock and log each of them.
WITH changed AS (
    SELECT given.*, stored.execution_count IS NULL AS is_new
    FROM unnest($1::bigint[], $2::integer[], $3::integer[], $4::bigint[])
         AS given (configuration_id, run_source_id, spelling_id, execution_count)
    LEFT JOIN execution stored USING (configuration_id, run_source_id)
    WHERE given.execution_count > coalesce(stored.execution_count, -1)
), written AS (
    INSERT INTO execution (configuration_id, run_source_id, spelling_id, execution_count)
    SELECT configuration_id, run_source_id, spelling_id, execution_count FROM changed
    ON CONFLICT (configuration_id, run_source_id) DO UPDATE SET execution_count = excluded.execution_count
)
SELECT count(*) FILTER (WHERE is_new) AS added, count(*) FILTER (WHERE NOT is_new) AS raised FROM changed
