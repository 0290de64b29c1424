-- The plan that the run $1 is held to, if any; and what a plan of its pipeline is for, if that is another run.
SELECT (SELECT plan_id FROM planned_run WHERE run_id = r.run_id),
       (SELECT min(run_contents) FROM sweep_plan p
        WHERE p.pipeline_id = r.pipeline_id AND p.run_contents <> r.run_contents AND NOT r.is_replay) AS other_contents
FROM sweep_run r WHERE run_id = $1::integer
