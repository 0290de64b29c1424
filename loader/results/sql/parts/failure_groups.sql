-- The failures in `result`, and one row for each error that they have.
, failure AS MATERIALIZED (
    SELECT error, configuration_id, full_test_name, reported_hash, config_hash, operation, models
    FROM result
    JOIN (SELECT test_id, full_test_name, reported_hash FROM resolved_test) AS named USING (test_id)
    LEFT JOIN described USING (configuration_id)
    WHERE error IS NOT NULL
), failure_group AS (
    SELECT error, tests, configurations, operations, coalesce(models, '{}') AS models, example_test, example_hash
    FROM (SELECT error, count(*) AS tests, count(DISTINCT configuration_id) AS configurations,
                 array_remove(array_agg(DISTINCT operation), NULL) AS operations,
                 (min(ARRAY[full_test_name, coalesce(config_hash, reported_hash)]))[1] AS example_test,
                 (min(ARRAY[full_test_name, coalesce(config_hash, reported_hash)]))[2] AS example_hash
          FROM failure GROUP BY error) AS grouped
    LEFT JOIN (SELECT error, array_agg(DISTINCT model) AS models
               FROM (SELECT error, unnest(models) AS model FROM failure) AS hits
               GROUP BY error) AS hit USING (error)
)
