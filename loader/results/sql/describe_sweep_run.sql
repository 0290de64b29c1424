-- Adds what more shards say of the run $1: $2 its name, $3 workflow, $4 type, $5 branch, $6 commit, $7 start in
-- microseconds, $8 cards, $9 whether one is a run object. $10 and $11 are the branch and commit that the user gave,
-- and $12 is the branch of the pull request that the job tests.
UPDATE sweep_run SET
    run_contents = coalesce($2, run_contents),
    is_named = is_named OR $2 IS NOT NULL,
    workflow = coalesce(workflow, $3),
    run_type = coalesce(run_type, $4),
    git_branch = coalesce($10, nullif(git_branch, 'HEAD'), $5),
    is_pull_request = coalesce(coalesce($10, nullif(git_branch, 'HEAD'), $5) = $12, is_pull_request AND ($10 = git_branch) IS NOT FALSE),
    git_sha = coalesce($11, CASE WHEN starts_with($6, git_sha) THEN $6 END, git_sha, $6),
    started_at = coalesce(least(nullif(started_at, loaded_at), timestamptz 'epoch' + $7::bigint * interval '1 microsecond'),
                          started_at),
    card_types = ARRAY(SELECT DISTINCT unnest(card_types || $8::text[]) ORDER BY 1),
    has_run_object = has_run_object OR $9
WHERE run_id = $1
