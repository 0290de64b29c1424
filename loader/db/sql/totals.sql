SELECT (SELECT max(version) FROM ttops_migration) AS schema_version,
       (SELECT hash_recipe FROM ttops_state) AS hash_recipe,
       (SELECT count(*) FROM ttnn_operation) AS operations,
       (SELECT count(*) FROM ttnn_configuration) AS configurations,
       (SELECT count(*) FROM execution) AS executions,
       (SELECT count(*) FROM ttnn_model) AS models,
       (SELECT count(*) FROM stored_run) AS trace_runs,
       (SELECT count(*) FROM sweep_run) AS sweep_runs
