SELECT checkpoint_id, runs, runs_digest, last_test_id, tests_digest, bytes_digest FROM history_checkpoint ORDER BY runs DESC
