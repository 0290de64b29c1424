-- The attempts of the run $1 are about to change.
UPDATE sweep_run SET revision = revision + 1 WHERE run_id = $1::integer
