-- $1 [source file, Hugging Face id, name, family] of each. A trigger numbers a name that is taken.
WITH given AS (
    SELECT ARRAY[model ->> 0, model ->> 1] AS key, model ->> 2 AS name, model ->> 3 AS family, n
    FROM unnest($1::json[]) WITH ORDINALITY AS given (model, n)
), known AS MATERIALIZED (
    SELECT *, (SELECT ttnn_model_id FROM ttnn_model WHERE ARRAY[source_file, hf_model_identifier] = key) AS known_id
    FROM given
), added AS (
    INSERT INTO ttnn_model (source_file, hf_model_identifier, model_name, model_family)
    SELECT key[1], key[2], name, family FROM known WHERE known_id IS NULL ORDER BY n
    RETURNING ttnn_model_id, ARRAY[source_file, hf_model_identifier] AS key
)
SELECT coalesce(known_id, ttnn_model_id) AS id, known_id IS NULL AS is_new
FROM known LEFT JOIN added USING (key)
ORDER BY n
