-- The models that name_models.sql, given $1 to $3, would leave alone. `wanted_by` counts from 1, and is the row that
-- gives such a model's name to another. $4 the runs that are being imported.
WITH given AS (
    SELECT ttnn_model_id, name, n
    FROM unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY AS given (file, hf, name, n)
    JOIN ttnn_model ON ARRAY[source_file, hf_model_identifier] = ARRAY[file, hf]
)
SELECT ttnn_model_id AS model_id, model_name, source_file,
       (SELECT n FROM given WHERE name = model_name) AS wanted_by,
       ttnn_model_id IN (SELECT model_id FROM run_source WHERE trace_run_id = ANY ($4::integer[])) AS is_imported
FROM ttnn_model
WHERE ttnn_model_id NOT IN (SELECT ttnn_model_id FROM given)
ORDER BY ttnn_model_id
