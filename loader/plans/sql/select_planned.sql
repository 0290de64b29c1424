-- After the selection: $6 a plan. Gives what is left of the selection. Executions are those that the plan weighed, unless
-- one of those traces is gone, when it may have come back under another id.
\ir ../../read/sql/parts/selection.sql
, planned AS (SELECT unnest(config_hashes) AS config_hash FROM plan_shard WHERE plan_id = $6::integer)
SELECT (SELECT count(*) FROM planned) AS configurations,
       (SELECT count(*) FROM planned WHERE NOT EXISTS (SELECT FROM ttnn_configuration WHERE config_hash = planned.config_hash))
           AS deleted,
       ARRAY(SELECT config_hash FROM selected WHERE config_hash IN (TABLE planned)) AS hashes,
       CASE WHEN run_source_ids <@ ARRAY(SELECT run_source_id FROM run_source)
            THEN ARRAY(SELECT id FROM unnest(run_source_ids) AS id WHERE $5 IS NULL OR id = ANY ($5))
            ELSE $5 END AS sources
FROM sweep_plan WHERE plan_id = $6
