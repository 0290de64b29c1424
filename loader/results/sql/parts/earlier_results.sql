-- Gives `pair`: each test of `result`, or of the runs $8, with its last result in the runs $7 as `before`.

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
)
