-- Gives `pair`: each test of `result`, or of the runs $9, with its last result in the runs $8.

-- Each test that ran, with its result in the first of the earlier runs.
, judged AS MATERIALIZED (
    SELECT test_id, result.outcome, error, result.duration, result.duration_metric, latest.run_id AS run_before,
           latest.outcome AS outcome_before, latest.duration AS duration_before, latest.duration_metric AS metric_before
    FROM result
    LEFT JOIN (SELECT * FROM sweep_attempt
               WHERE run_id = (SELECT ($8::integer[])[1]) AND is_last AND outcome <> 'skipped') AS latest USING (test_id)
    WHERE result.outcome <> 'skipped'

-- Those that have none there, and those that were expected to run, each with the runs to search.
), sought AS MATERIALIZED (
    SELECT test_id, outcome, error, duration, duration_metric, false AS is_absent FROM judged WHERE run_before IS NULL
    UNION ALL
    SELECT test_id, NULL, NULL, NULL, NULL, true
    FROM (SELECT test_id FROM test WHERE NOT EXISTS (SELECT FROM judged WHERE judged.test_id = test.test_id) OFFSET 0) AS absent
    WHERE EXISTS (SELECT FROM sweep_attempt a
                  WHERE a.run_id = ANY ($9::integer[]) AND a.test_id = absent.test_id AND a.outcome = 'passed' OFFSET 0)

-- A test is the same as one that names its configuration by another hash, or lacks some of its labels.
), labelled AS NOT MATERIALIZED (
    SELECT * FROM test JOIN sweep_suite USING (suite_id)
), kin AS MATERIALIZED (
    SELECT this.test_id, array_agg(other.test_id ORDER BY other.suite_id <> this.suite_id, other.test_id <> this.test_id,
                                                          other.test_id DESC) AS test_ids
    FROM labelled this
    JOIN labelled other ON (other.full_test_name, other.subject) = (this.full_test_name, this.subject)
        AND ((other.suite, other.card_type, other.runner_card) = (this.suite, this.card_type, this.runner_card)) IS NOT FALSE
    WHERE this.test_id IN (SELECT test_id FROM sought) AND EXISTS (TABLE sought)
    GROUP BY this.test_id

-- The search for a last real result stops at the first run that has one.
), searched AS MATERIALIZED (
    SELECT test_id, outcome, error, duration, duration_metric, (before).run_id AS run_before,
           (before).outcome AS outcome_before, (before).duration AS duration_before,
           (before).duration_metric AS metric_before, (before).test_id AS test_before, test_ids
    FROM (SELECT *, (SELECT found
                     FROM (SELECT (SELECT a FROM sweep_attempt a
                                   WHERE a.run_id = run.id AND a.test_id = ANY (test_ids)
                                     AND a.is_last AND a.outcome <> 'skipped'
                                   ORDER BY array_position(test_ids, a.test_id) LIMIT 1) AS found
                           FROM unnest(CASE WHEN is_absent THEN $9 ELSE $8 END) AS run (id) OFFSET 0) AS search
                     WHERE (found).run_id IS NOT NULL LIMIT 1) AS before
          FROM sought JOIN kin USING (test_id) OFFSET 0) AS with_result
    WHERE (before).run_id IS NOT NULL
), pair AS NOT MATERIALIZED (
    SELECT *, test_id AS test_before, NULL::integer[] AS test_ids FROM judged WHERE run_before IS NOT NULL
    UNION ALL
    TABLE searched
)
