-- $1 the files that are run objects. Upstream writes each record twice: there, and in an array that names no run.
-- Returns the files that lost any.
WITH dropped AS (
    DELETE FROM pg_temp.staged_result s
    WHERE file <> ALL ($1::integer[])
      AND EXISTS (SELECT FROM pg_temp.staged_result o
                  WHERE o.file = ANY ($1)
                    AND o.full_test_name = s.full_test_name
                    AND coalesce(o.reported_hash, o.parameters) = coalesce(s.reported_hash, s.parameters)
                    AND o.finished = s.finished
                    AND (o.card_type, o.status) IS NOT DISTINCT FROM (s.card_type, s.status))
    RETURNING file
)
SELECT file AS id, count(*) AS repeats FROM dropped GROUP BY file
