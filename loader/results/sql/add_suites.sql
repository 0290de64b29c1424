-- The id of each suite, in order. $1 to $4 are their modules, names, cards and runners' cards.
WITH wanted AS (
    SELECT *, (SELECT suite_id FROM sweep_suite s
               WHERE ARRAY[s.full_test_name, s.suite, s.card_type, s.runner_card]
                   = ARRAY[w.full_test_name, w.suite, w.card_type, w.runner_card]) AS suite_id
    FROM unnest($1::text[], $2::text[], $3::text[], $4::text[])
         WITH ORDINALITY AS w (full_test_name, suite, card_type, runner_card, position)
), added AS (
    INSERT INTO sweep_suite (full_test_name, suite, card_type, runner_card)
    SELECT full_test_name, suite, card_type, runner_card FROM wanted WHERE suite_id IS NULL ORDER BY position
    RETURNING *
)
SELECT coalesce(w.suite_id, a.suite_id)
FROM wanted w
LEFT JOIN added a ON ARRAY[a.full_test_name, a.suite, a.card_type, a.runner_card]
                   = ARRAY[w.full_test_name, w.suite, w.card_type, w.runner_card]
ORDER BY position
