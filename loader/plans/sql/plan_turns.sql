-- What the plans of the runs $1 held, likewise. One that no sweep module runs has no result, and must not stay first in
-- the queue for that.
SELECT unnest(config_hashes), age
FROM unnest($1::integer[]) WITH ORDINALITY AS run (run_id, age)
JOIN planned_run USING (run_id)
JOIN plan_shard USING (plan_id)
