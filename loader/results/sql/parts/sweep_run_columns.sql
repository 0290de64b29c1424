r.run_id, r.pipeline_id, r.run_contents, r.is_replay, r.branch AS git_branch, r.git_sha, to_json(r.card_types) AS card_types,
to_char(r.started_at, 'YYYY-MM-DD"T"HH24:MI:SS"Z"') AS started_at
