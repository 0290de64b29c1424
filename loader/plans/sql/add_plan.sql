INSERT INTO sweep_plan (pipeline_id, run_contents, run_source_ids) VALUES ($1, $2, $3::integer[]) RETURNING plan_id
