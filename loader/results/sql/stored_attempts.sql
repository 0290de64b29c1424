-- The attempts of the run $1 at the modules $2. loader/results/load.c reads the columns in this order.
SELECT a.test_id, a.attempt, a.is_last, s.full_test_name, t.vector_hash, s.suite, s.card_type, s.runner_card, a.host,
       a.status, a.outcome, a.duration, (extract(epoch FROM a.finished_at) * 1000000)::bigint, a.error_message, t.has_hash
FROM sweep_attempt a
JOIN sweep_test t USING (test_id)
JOIN sweep_suite s USING (suite_id)
WHERE a.run_id = $1 AND s.full_test_name = ANY ($2::text[])
