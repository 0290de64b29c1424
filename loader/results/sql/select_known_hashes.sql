-- After the selection: $6 the hashes of a file. Returns those that are selected, and how many are not stored at all.
\ir ../../read/sql/parts/selection.sql
SELECT ARRAY(SELECT config_hash FROM selected JOIN unnest($6::text[]) AS hash ON hash = config_hash) AS hashes,
       (SELECT count(*) FROM unnest($6) AS hash
        WHERE NOT EXISTS (SELECT FROM ttnn_configuration WHERE config_hash = hash)) AS absent
