-- Upstream's filter: part of the source file. Only where that finds nothing do a model's other names count.
WITH tried AS (
    SELECT *, strpos(lower(source_file), lower($1)) > 0 AS in_file FROM ttnn_model
)
SELECT ttnn_model_id AS id, concat_ws('/', model_name, source_file, hf_model_identifier) AS name,
       CASE WHEN bool_or(in_file) OVER () THEN in_file
            ELSE ttnn_model_id IN (SELECT * FROM models_matching($1)) END AS matches
FROM tried
