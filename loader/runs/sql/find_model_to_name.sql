-- $1 an id, $2 a source file, $3 a Hugging Face id; null matches any. Also gives the model that has the name $4.
SELECT * FROM (
    SELECT ttnn_model_id AS model_id, model_name AS previous_name, source_file, hf_model_identifier,
           ($1::bigint IS NULL OR ttnn_model_id = $1) AND ($2::text IS NULL OR source_file = $2)
               AND ($3::text IS NULL OR hf_model_identifier IS NOT DISTINCT FROM $3) AS matches
    FROM ttnn_model) AS models
WHERE matches OR previous_name = $4
ORDER BY matches DESC, model_id
