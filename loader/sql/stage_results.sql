-- The columns after the second are the fields of a ttops_result.
CREATE TEMPORARY TABLE staged_result (
    file integer, n bigint,
    full_test_name text COLLATE "C", reported_hash text COLLATE "C", parameters text COLLATE "C", card_type text COLLATE "C",
    status text, outcome text, started text, finished text, git_sha text, error_message text, error_hash text,
    metrics text, duration_metric text, duration text
) ON COMMIT DROP
