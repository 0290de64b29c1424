-- $1 the members of each.
WITH given AS (
    SELECT members, sha256(convert_to(members::text, 'UTF8')) AS digest, n
    FROM unnest($1::json[]) WITH ORDINALITY AS given (members, n)
), known AS MATERIALIZED (
    SELECT *, (SELECT spelling_id FROM execution_spelling s WHERE s.digest = given.digest) AS known_id FROM given
), added AS (
    INSERT INTO execution_spelling (digest, members)
    SELECT digest, members FROM known WHERE known_id IS NULL ORDER BY n
    RETURNING spelling_id, digest
)
SELECT coalesce(known_id, spelling_id) AS id FROM known LEFT JOIN added USING (digest) ORDER BY n
