-- Runs r that can be compared with this_run, itself included. A replay runs no branch's code.
r.run_contents = this_run.run_contents
AND r.is_replay = this_run.is_replay
AND (r.is_replay OR r.git_branch IS NOT DISTINCT FROM this_run.git_branch)
AND (r.card_types && this_run.card_types OR r.card_types = '{}' OR this_run.card_types = '{}')
