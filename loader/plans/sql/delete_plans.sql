DELETE FROM sweep_plan WHERE plan_id = ANY ($1::integer[])
