-- $1 the numbers of the files, and $2 to $9 the fields of their ttops_run_facts.
WITH files AS (
    SELECT file, pipeline_id, run_contents, git_branch, git_sha, run_type, card_type,
           run_type IS NOT DISTINCT FROM 'replay' AS is_replay, started::bigint AS started, finished::bigint AS finished
    FROM unnest($1::integer[], $2::text[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[], $8::text[], $9::text[])
         AS files (file, pipeline_id, run_contents, git_branch, git_sha, run_type, card_type, started, finished)
)
