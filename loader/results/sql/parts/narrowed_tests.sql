-- Gives `test`: all of them, or if $7 those of the selected configurations. Names and hashes would make the rows five
-- times as wide, so they are joined later, to the few that are listed.
, test AS MATERIALIZED (
    SELECT test_id, suite_id, configuration_id, match, lost_trace,
           coalesce(configuration_id::text, vector_hash) COLLATE "C" AS subject
    FROM (SELECT * FROM resolved_test WHERE NOT $7::boolean
          UNION ALL
          SELECT * FROM resolved_test WHERE $7 AND configuration_id IN (SELECT ttnn_configuration_id FROM selected)) AS tests
)
