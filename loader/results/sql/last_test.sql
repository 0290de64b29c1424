SELECT coalesce(max(test_id), 0) AS test_id FROM sweep_test
