-- The stored runs that shards may belong to, one of just their contents first.
-- $1 the pipeline, $2 whether it is a replay, $3 their name, $4 their workflow, $5 the contents that they would make.
SELECT run_id, run_contents, workflow, has_run_object, git_sha,
       run_contents = $5 AS is_exact,
       (workflow <> $4) IS TRUE AS is_other_workflow,
       CASE WHEN cardinality(card_types) = 1 THEN card_types[1] END AS sole_card,
       -- A run whose files have no times is dated by its load.
       (extract(epoch FROM nullif(started_at, loaded_at)) * 1000000)::bigint AS started,
       (extract(epoch FROM (SELECT max(finished_at) FROM sweep_attempt WHERE run_id = r.run_id)) * 1000000)::bigint AS ended
FROM sweep_run r
WHERE pipeline_id = $1 AND is_replay = $2
  AND (run_contents = $5 OR ((workflow = $4) IS NOT FALSE AND ($3::text IS NULL OR NOT is_named)))
ORDER BY is_exact DESC, run_id
