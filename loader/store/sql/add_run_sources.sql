-- $1 run ids, $2 model ids, $3 sources, $4 machine keys.
WITH given AS (
    SELECT *, sha256(convert_to(ARRAY[source, machine_key]::text, 'UTF8')) AS digest
    FROM unnest($1::integer[], $2::integer[], $3::text[], $4::text[])
         WITH ORDINALITY AS given (trace_run_id, model_id, source, machine_key, n)
), known AS MATERIALIZED (
    SELECT *, (SELECT run_source_id FROM run_source s
               WHERE (s.trace_run_id, s.digest) = (given.trace_run_id, given.digest)) AS known_id
    FROM given
), added AS (
    INSERT INTO run_source (trace_run_id, model_id, source, machine_key, digest)
    SELECT trace_run_id, model_id, source, machine_key, digest FROM known WHERE known_id IS NULL ORDER BY n
    RETURNING run_source_id, trace_run_id, digest
)
SELECT coalesce(known_id, run_source_id) AS id FROM known LEFT JOIN added USING (trace_run_id, digest) ORDER BY n
