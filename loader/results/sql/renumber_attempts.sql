-- $1 the run; $2 and $3 the tests and numbers of some of its attempts; $4 and $5 their new turns.
UPDATE sweep_attempt a SET attempt = turn.new, is_last = turn.is_last
FROM unnest($2::integer[], $3::smallint[], $4::smallint[], $5::boolean[]) AS turn (test_id, old, new, is_last)
WHERE a.run_id = $1 AND a.test_id = turn.test_id AND a.attempt = turn.old
