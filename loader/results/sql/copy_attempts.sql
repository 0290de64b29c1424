COPY sweep_attempt (run_id, test_id, attempt, is_last, outcome, started_at, finished_at, duration, duration_metric, status,
                    host, git_sha, error_message, error_hash, message, metrics) FROM STDIN (FORMAT binary)
