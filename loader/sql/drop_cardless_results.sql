-- A record that names no card takes that of its run object. The same record, loaded from its array at another time,
-- has none, and would be counted twice.
\ir parts/result_files.sql
DELETE FROM sweep_result s
USING (SELECT DISTINCT run_id FROM files JOIN sweep_run USING (pipeline_id, run_contents) WHERE card_types <> '{}') AS runs
WHERE s.run_id = runs.run_id
  AND s.card_type = 'n/a'
  AND EXISTS (SELECT FROM sweep_result o
              WHERE (o.run_id, o.vector_hash, o.full_test_name) = (s.run_id, s.vector_hash, s.full_test_name)
                AND o.card_type <> 'n/a'
                AND coalesce(o.finished_at >= s.finished_at, true))
