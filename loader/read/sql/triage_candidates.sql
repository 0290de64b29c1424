-- The other configurations of the operation of the hash $1 that were fine as of the run $2: each of their tests passed
-- when it last ran, and none of them is among the hashes $3. With a metric $5, one of those passes must have it.
-- `runner` is the card $4 if that ran them.
WITH recent AS (
    SELECT ARRAY(SELECT run_id FROM (
\ir parts/continued_runs.sql
    ) AS continued ORDER BY position DESC LIMIT 30) AS runs
), sibling AS (
    SELECT ttnn_configuration_id AS id, config_hash FROM ttnn_configuration
    WHERE operation_id = (SELECT operation_id FROM ttnn_configuration WHERE config_hash = $1)
      AND config_hash <> $1 AND config_hash NOT IN (SELECT unnest($3::text[]))
), hashes AS (
    SELECT id, config_hash AS hash FROM sibling
    UNION ALL
    SELECT id, hash FROM sibling JOIN previous_hash p ON configuration_id = id
    WHERE NOT EXISTS (SELECT FROM previous_hash other WHERE other.hash = p.hash AND other.configuration_id <> id)
      AND NOT EXISTS (SELECT FROM ttnn_configuration WHERE config_hash = p.hash)
), latest AS (
    SELECT DISTINCT ON (id, suite_id) id, coalesce(card_type, runner_card, 'n/a') AS card, last.outcome, last.is_measured
    FROM hashes
    JOIN sweep_test t ON t.vector_hash = hash
    JOIN sweep_suite USING (suite_id)
    -- Going through the runs in order, this usually ends with its first probe.
    CROSS JOIN LATERAL (
        SELECT age, found.*
        FROM unnest((TABLE recent)) WITH ORDINALITY AS run (id, age),
             LATERAL (SELECT outcome, $5::text IS NULL OR metrics ? $5 AS is_measured FROM sweep_attempt
                      WHERE run_id = run.id AND test_id = t.test_id AND is_last AND outcome <> 'skipped'
                      LIMIT 1) AS found
        ORDER BY age
        LIMIT 1
    ) AS last
    ORDER BY id, suite_id, age
), fine AS (
    SELECT id, CASE WHEN bool_or(card = $4) THEN $4 ELSE min(card) END AS runner
    FROM latest
    GROUP BY id
    HAVING every(outcome = 'passed') AND bool_or(is_measured)
)
SELECT config_hash, hardware_name, mesh_name, runner, full_config_json -> 'arguments'
FROM fine
JOIN ttnn_configuration ON ttnn_configuration_id = id
LEFT JOIN ttnn_hardware ON ttnn_hardware_id = hardware_id
LEFT JOIN ttnn_mesh_config ON ttnn_mesh_config_id = mesh_config_id
