-- What changed in a run, as rows of (section, item); sweep/correlation/correlation.c lists the sections. After the
-- selection: $6 the run, $7 whether only the selected configurations count, $8 the earlier runs in the order in which
-- to search them, $9 the few of them whose passes are expected again, $10 the slow-down in percent.
\ir ../../read/sql/parts/selection.sql
\ir parts/narrowed_tests.sql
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
             (SELECT count(outcome) FROM pair) AS compared
      FROM result) AS t
UNION ALL
SELECT section,
       row_number() OVER (ORDER BY CASE section WHEN 'slowdowns' THEN slowdown END DESC, test, hash, card_type, runner_card, suite),
       to_json(t)
FROM (SELECT section, full_test_name AS test, coalesce(config_hash, reported_hash) AS hash, config_hash, operation,
             card AS card_type, coalesce(models, '{}') AS models, suite, runner_card, error, metric,
             -- Its own, or else that of a test that is the same.
             (SELECT status FROM sweep_attempt a
              WHERE a.run_id = $6 AND a.test_id = ANY (coalesce(test_ids, ARRAY[change.test_id])) AND is_last
              ORDER BY a.test_id <> change.test_id, a.test_id LIMIT 1) AS status,
             (SELECT status FROM sweep_attempt a WHERE a.run_id = run_before AND a.test_id = test_before AND is_last) AS status_before,
             (SELECT pipeline_id FROM sweep_run WHERE run_id = run_before) AS run_before,
             time_now AS duration, time_before AS duration_before,
             round((100 * (time_now / time_before - 1))::numeric, 1) AS slowdown
      FROM change
      JOIN (SELECT test_id, full_test_name, reported_hash, card, suite, runner_card FROM resolved_test) AS named USING (test_id)
      LEFT JOIN described USING (configuration_id)) AS t
ORDER BY section, n
