-- The results of configurations in the runs $1, which are numbered from the latest. A skipped test has no wall time.
SELECT configuration_id, age, CASE WHEN outcome <> 'skipped' THEN date_part('epoch', finished_at - started_at) END, card
FROM unnest($1::integer[]) WITH ORDINALITY AS run (run_id, age)
JOIN sweep_attempt a USING (run_id)
JOIN (SELECT test_id, configuration_id, card FROM resolved_test WHERE configuration_id IS NOT NULL) AS t USING (test_id)
WHERE a.run_id = ANY ($1) AND is_last
