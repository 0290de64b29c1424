-- $1 the run; $2 and $3 the tests and numbers of its attempts that a fuller copy replaces.
DELETE FROM sweep_attempt
WHERE run_id = $1 AND (test_id, attempt) IN (SELECT * FROM unnest($2::integer[], $3::smallint[]))
