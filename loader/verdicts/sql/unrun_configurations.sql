-- $1 configurations that have never run, and $2 the run that was planned to hold them. A round of turns is far shorter
-- than the 30 plans that it looks back. Gives whether its operation has any test, and whether it was planned before.
WITH earlier AS (
    SELECT plan_id FROM planned_run JOIN sweep_run_order USING (run_id)
    WHERE position < (SELECT position FROM sweep_run_order WHERE run_id = $2::integer)
    ORDER BY position DESC LIMIT 30
)
SELECT ttnn_configuration_id,
       operation_id IN (SELECT operation_id FROM resolved_test JOIN ttnn_configuration ON ttnn_configuration_id = configuration_id),
       config_hash IN (SELECT unnest(config_hashes) FROM plan_shard JOIN earlier USING (plan_id)
                       INTERSECT SELECT config_hash FROM ttnn_configuration WHERE ttnn_configuration_id = ANY ($1::integer[]))
FROM ttnn_configuration WHERE ttnn_configuration_id = ANY ($1::integer[])
