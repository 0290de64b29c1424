-- What changed in a run, as rows of (section, item); sweep/correlation/correlation.c lists the sections. After the
-- selection: $6 the run, $7 the earlier runs in the order in which to search them, $8 the few of them whose passes are
-- expected again, $9 the slow-down in percent.
\ir ../../read/sql/parts/selection.sql
\ir parts/run_results.sql
\ir parts/earlier_results.sql
\ir parts/changes.sql
, listed AS MATERIALIZED (
    SELECT DISTINCT configuration_id FROM change
)
\ir parts/described_configurations.sql

SELECT 'results' AS section, 0 AS n, to_json(t) AS item
FROM (SELECT
\ir parts/result_counts.sql
             , count(*) FILTER (WHERE attempt > 1) AS retried,
             (SELECT count((before).run_id) FROM pair WHERE outcome IS NOT NULL) AS compared
      FROM result) AS t
UNION ALL
SELECT section,
       row_number() OVER (ORDER BY CASE section WHEN 'slowdowns' THEN slowdown END DESC, test, hash, card_type, runner_card, suite),
       to_json(t)
FROM (SELECT section, full_test_name AS test, coalesce(config_hash, reported_hash) AS hash, config_hash, operation,
             card AS card_type, coalesce(models, '{}') AS models, suite, runner_card, status, error, metric,
             (SELECT pipeline_id FROM sweep_run WHERE run_id = (before).run_id) AS run_before,
             (before).status AS status_before, time_now AS duration, time_before AS duration_before,
             round((100 * (time_now / time_before - 1))::numeric, 1) AS slowdown
      FROM change LEFT JOIN described USING (configuration_id)) AS t
ORDER BY section, n
