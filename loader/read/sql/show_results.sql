-- Replays come last, so that they push no other result off the list.
-- @hash git_sha
-- @error error
\ir parts/configuration_results.sql
SELECT pipeline_id, run_contents, git_branch, git_sha, full_test_name AS test, suite, card_type, runner_card, attempt,
       is_last, outcome::text, status, duration, duration_metric, error_message AS error
FROM attempt
ORDER BY is_replay, position DESC, full_test_name, card_type, runner_card, suite, attempt DESC
LIMIT 20
