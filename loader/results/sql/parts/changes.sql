-- Gives `change`: the rows of `pair` that are new failures, fixes, missing or more than $9 percent slower.
, timed AS (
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
)
