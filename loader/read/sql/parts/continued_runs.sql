-- The run $2, and the earlier ones whose history it continues: those of its branch, and those of the default branch
-- before that began. A pull request is tested merged, so each push begins anew.
SELECT r.run_id, r.position
FROM sweep_run_order this_run
JOIN sweep_run_order r ON r.position <= this_run.position AND r.is_replay = this_run.is_replay
WHERE this_run.run_id = $2::integer
  AND CASE WHEN r.is_replay THEN r.run_contents = this_run.run_contents
           WHEN this_run.is_pull_request THEN r.run_id = this_run.run_id OR r.line = (TABLE default_line)
           ELSE r.line IS NOT DISTINCT FROM this_run.line
             OR r.line = (TABLE default_line)
                AND r.position < (SELECT min(position) FROM sweep_run_order
                                  WHERE line IS NOT DISTINCT FROM this_run.line AND NOT is_replay) END
