-- After the selection: $6 a run. Gives its plan, if it has one, and what is left of the selection. Executions are those
-- that the plan weighed, unless one of those traces is gone, when it may have come back under another id.
\ir ../../read/sql/parts/selection.sql
SELECT plan_id,
       (SELECT sum(cardinality(config_hashes)) FROM plan_shard s WHERE s.plan_id = p.plan_id) AS configurations,
       ARRAY(SELECT config_hash FROM selected
             WHERE config_hash IN (SELECT unnest(config_hashes) FROM plan_shard s WHERE s.plan_id = p.plan_id)) AS hashes,
       CASE WHEN run_source_ids <@ ARRAY(SELECT run_source_id FROM run_source)
            THEN ARRAY(SELECT id FROM unnest(run_source_ids) AS id WHERE $5 IS NULL OR id = ANY ($5))
            ELSE $5 END AS sources
FROM planned_run JOIN sweep_plan p USING (plan_id)
WHERE run_id = $6::integer
