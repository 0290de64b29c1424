-- $1 the runs. Their attempts follow by a trigger.
DELETE FROM sweep_run WHERE run_id = ANY ($1::integer[])
