-- The tests of the suites $1.
SELECT test_id, suite_id, vector_hash FROM sweep_test WHERE suite_id = ANY ($1::integer[])
