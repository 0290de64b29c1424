-- $1 the selected run sources, or null for all that there are now.
SELECT coalesce($1::integer[], ARRAY(SELECT run_source_id FROM run_source ORDER BY 1)) AS ids
