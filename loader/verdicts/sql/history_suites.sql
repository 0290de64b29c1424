SELECT suite_id AS id, full_test_name, suite, card_type, runner_card FROM sweep_suite
