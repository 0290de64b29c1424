-- What changed in a run, as rows of (section, item); sweep/correlation/correlation.c lists the sections. After the selection: $6 the
-- run, $7 the earlier runs in the order in which to search them, $8 the few of them whose passes are expected again,
-- $9 the slow-down in percent.
\ir ../../read/sql/parts/selection.sql
\ir parts/run_results.sql

-- Each test that ran, with its result in the first of the earlier runs, and each that was expected to run.
, judged AS MATERIALIZED (
    SELECT result.test_id, result.outcome, result.status, error, result.duration, result.duration_metric, result.metrics,
           $7::integer[] AS run_ids, latest
    FROM result
    LEFT JOIN sweep_attempt latest ON latest.run_id = ($7::integer[])[1] AND latest.test_id = result.test_id
                                  AND latest.is_last AND latest.outcome <> 'skipped'
    WHERE result.outcome <> 'skipped'
    UNION ALL
    SELECT test_id, NULL, NULL, NULL, NULL, NULL, NULL, $8::integer[], NULL
    FROM (SELECT test_id FROM sweep_attempt WHERE run_id = ANY ($8) AND outcome = 'passed'
          EXCEPT SELECT test_id FROM result WHERE outcome <> 'skipped') AS absent

-- For the rest: a test is the same as one that names its configuration by another hash, or lacks some of its labels.
), test AS MATERIALIZED (
    SELECT *, coalesce(configuration_id::text, vector_hash) COLLATE "C" AS subject FROM resolved_test
), kin AS MATERIALIZED (
    SELECT this.test_id, array_agg(other.test_id ORDER BY other.suite_id <> this.suite_id, other.test_id <> this.test_id,
                                                          other.test_id DESC) AS test_ids
    FROM test this
    JOIN test other ON (other.full_test_name, other.subject) = (this.full_test_name, this.subject)
        AND ((other.suite, other.card_type, other.runner_card) = (this.suite, this.card_type, this.runner_card)) IS NOT FALSE
    WHERE this.test_id IN (SELECT test_id FROM judged WHERE (latest).run_id IS NULL)
    GROUP BY this.test_id

-- The search for a last real result stops at the first run that has one.
), pair AS MATERIALIZED (
    SELECT test_id, outcome, error, duration, duration_metric, metrics, test_ids,
           coalesce(status, (SELECT status FROM sweep_attempt
                             WHERE run_id = $6 AND test_id = ANY (test_ids) AND is_last LIMIT 1)) AS status,
           coalesce(latest, (SELECT found
                             FROM (SELECT (SELECT a FROM sweep_attempt a
                                           WHERE a.run_id = run.id AND a.test_id = ANY (test_ids)
                                             AND a.is_last AND a.outcome <> 'skipped'
                                           ORDER BY array_position(test_ids, a.test_id) LIMIT 1) AS found
                                   FROM unnest(run_ids) AS run (id) OFFSET 0) AS search
                             WHERE (found).run_id IS NOT NULL LIMIT 1)) AS before
    FROM judged LEFT JOIN kin USING (test_id)
), timed AS (
    SELECT *, CASE WHEN metric = duration_metric THEN duration ELSE duration_in(metrics, metric) END AS time_now,
           CASE WHEN metric = (before).duration_metric THEN (before).duration
                ELSE duration_in((before).metrics, metric) END AS time_before
    FROM (SELECT *, CASE WHEN duration_metric <> (before).duration_metric THEN
                             (SELECT min(shared) FROM unnest(enum_range(NULL::duration_metric)) AS shared
                              WHERE duration_in(metrics, shared) > 0 AND duration_in((before).metrics, shared) > 0)
                         ELSE duration_metric END AS metric
          FROM pair OFFSET 0) AS measured
), change AS MATERIALIZED (
    SELECT * FROM (
        SELECT *, CASE WHEN (before).outcome = 'failed' THEN CASE WHEN outcome = 'passed' THEN 'fixes' END
                       WHEN (before).outcome IS NULL THEN NULL
                       WHEN outcome = 'failed' THEN 'new_failures'
                       WHEN outcome IS NULL THEN
                           CASE WHEN (before).test_id = test_id AND NOT EXISTS (
                                    SELECT FROM sweep_attempt
                                    WHERE run_id = $6 AND test_id = ANY (test_ids) AND is_last AND outcome <> 'skipped')
                                THEN 'missing' END
                       -- Floats rule most out quickly; decimals then decide exactly.
                       WHEN time_now > time_before * (1 + $9::numeric / 101)::double precision
                            AND 100 * time_now::numeric > (100 + $9::numeric) * time_before::numeric THEN 'slowdowns'
                  END AS section
        FROM timed OFFSET 0) AS sorted
    JOIN test USING (test_id)
    WHERE section IS NOT NULL
      AND CASE WHEN section <> 'missing' THEN true
               -- What was deleted with its trace, or the selection leaves out, was not meant to run.
               WHEN configuration_id IS NULL THEN NOT (lost_trace AND match = 'unknown')
               ELSE configuration_id IN (SELECT ttnn_configuration_id FROM selected) END
), listed AS MATERIALIZED (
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
