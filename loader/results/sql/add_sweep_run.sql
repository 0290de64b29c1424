-- $1 the pipeline, $2 its contents, $3 the run type. describe_sweep_run.sql fills in the rest.
INSERT INTO sweep_run (pipeline_id, run_contents, run_type, card_types, started_at, is_named, has_run_object)
VALUES ($1, $2, $3, '{}', now(), false, false)
RETURNING run_id
