-- An array that is loaded without its run object does not say which card ran it. Its records are then the same tests as
-- those that do say, so the earlier of two such results goes.
\ir parts/result_files.sql
, twins AS (
    SELECT CASE WHEN bare.finished_at > known.finished_at THEN known.ctid ELSE bare.ctid END AS superseded
    FROM sweep_result bare
    JOIN sweep_result known USING (run_id, vector_hash, full_test_name)
    WHERE run_id = ANY (ARRAY(SELECT run_id FROM files JOIN sweep_run USING (pipeline_id, run_contents, is_replay)
                              WHERE card_types <> '{}'))
      AND bare.runner_card = ''
      AND known.runner_card <> ''
      AND bare.card_type IN (known.card_type, 'n/a')
)
DELETE FROM sweep_result WHERE ctid = ANY (ARRAY(TABLE twins))
