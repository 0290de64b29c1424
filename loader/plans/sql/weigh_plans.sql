-- The plans that go with the runs $1, as no other run has them, and those older than $2 days that have no run.
SELECT plan_id, pipeline_id
FROM sweep_plan p
WHERE coalesce((SELECT every(run_id = ANY ($1::integer[])) FROM planned_run r WHERE r.plan_id = p.plan_id),
               made_at < now() - make_interval(days => $2::integer))
ORDER BY plan_id
