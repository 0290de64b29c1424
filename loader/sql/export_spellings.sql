\ir parts/selection.sql
SELECT spelling_id AS id, members
FROM (SELECT DISTINCT spelling_id
      FROM selected JOIN selected_execution ON configuration_id = ttnn_configuration_id) AS used
JOIN execution_spelling USING (spelling_id)
