DELETE FROM sweep_test t WHERE NOT EXISTS (SELECT FROM sweep_attempt WHERE test_id = t.test_id);
DELETE FROM sweep_suite s WHERE NOT EXISTS (SELECT FROM sweep_test WHERE suite_id = s.suite_id);
