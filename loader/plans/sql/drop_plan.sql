DELETE FROM sweep_plan WHERE pipeline_id = $1 AND run_contents IS NOT DISTINCT FROM $2
