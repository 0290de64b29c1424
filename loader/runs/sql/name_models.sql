-- $1 source files, $2 Hugging Face ids, $3 names. Names may be swapped, since their constraint is deferrable.
UPDATE ttnn_model SET model_name = name
FROM unnest($1::text[], $2::text[], $3::text[]) AS given (file, hf, name)
WHERE ARRAY[source_file, hf_model_identifier] = ARRAY[file, hf] AND model_name <> name
