-- For each finding $1, the last attempt in the run $2 at any of the tests $3, or a failed one if there is one.
SELECT DISTINCT ON (finding) finding AS id, host,
       CASE WHEN outcome = 'failed' THEN coalesce(error_message, status) END AS error
FROM unnest($1::integer[], $2::integer[], $3::integer[]) AS wanted (finding, run_id, test_id)
JOIN sweep_attempt USING (run_id, test_id)
ORDER BY finding, outcome DESC, attempt DESC, error_message
