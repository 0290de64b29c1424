-- In place of the one that the line $1 has.
WITH dropped AS (
    DELETE FROM history_checkpoint WHERE line IS NOT DISTINCT FROM $1::text
)
INSERT INTO history_checkpoint (line, runs, runs_digest, last_test_id, tests_digest, bytes_digest)
VALUES ($1, $2, $3, $4, $5, $6)
RETURNING checkpoint_id
