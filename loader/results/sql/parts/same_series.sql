-- Runs r that were meant to run the same tests as this_run. A replay runs no branch's code.
r.run_contents = this_run.run_contents AND (r.is_replay OR r.line IS NOT DISTINCT FROM this_run.line)
