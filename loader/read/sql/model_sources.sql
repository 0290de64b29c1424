-- $1 model ids; $2 the run sources to choose from, or null for all.
SELECT ARRAY(SELECT run_source_id FROM run_source
             WHERE model_id = ANY ($1::integer[]) AND ($2::integer[] IS NULL OR run_source_id = ANY ($2))) AS ids
