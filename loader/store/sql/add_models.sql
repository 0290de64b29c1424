-- $1 [source file, Hugging Face id, name, family] of each. A name that is taken gets the first free one of _2, _3...
WITH given AS (
    SELECT ARRAY[model ->> 0, model ->> 1] AS key, model ->> 2 AS name, model ->> 3 AS family, n
    FROM unnest($1::json[]) WITH ORDINALITY AS given (model, n)
), known AS MATERIALIZED (
    SELECT *, (SELECT ttnn_model_id FROM ttnn_model WHERE ARRAY[source_file, hf_model_identifier] = key) AS known_id
    FROM given
), unnamed AS (
    SELECT *, row_number() OVER (PARTITION BY name ORDER BY n) AS turn FROM known WHERE known_id IS NULL
), claimed AS (
    SELECT model_name AS name, true AS is_stored FROM ttnn_model
    UNION ALL
    SELECT name, false FROM unnamed
), demand AS (
    -- Each claim to a name, or to a numbered form of it, uses up one suffix at most.
    SELECT stem AS name, count(*) AS claims
    FROM claimed, LATERAL (VALUES (name), (substring(name FROM '^(.*)_[0-9]+$'))) AS stems (stem)
    WHERE stem IN (SELECT name FROM unnamed)
    GROUP BY stem
), free AS (
    SELECT name, candidate, row_number() OVER (PARTITION BY name ORDER BY suffix) AS turn
    FROM demand, generate_series(1, claims) AS suffix,
         LATERAL (SELECT CASE suffix WHEN 1 THEN name ELSE name || '_' || suffix END) AS spelled (candidate)
    WHERE candidate NOT IN (SELECT name FROM claimed WHERE is_stored)
      AND (suffix = 1 OR candidate NOT IN (SELECT name FROM unnamed))
), added AS (
    INSERT INTO ttnn_model (source_file, hf_model_identifier, model_name, model_family)
    SELECT key[1], key[2], candidate, family FROM unnamed JOIN free USING (name, turn) ORDER BY n
    RETURNING ttnn_model_id, ARRAY[source_file, hf_model_identifier] AS key
)
SELECT coalesce(known_id, ttnn_model_id) AS id, known_id IS NULL AS is_new
FROM known LEFT JOIN added USING (key)
ORDER BY n
