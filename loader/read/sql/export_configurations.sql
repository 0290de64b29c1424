-- After the selection: $6 whether the extents are wanted.
\ir parts/selection.sql
SELECT operation_name,
       config_hash,
       full_config_json,
       ARRAY(SELECT ARRAY[(run_source_id::bigint << 32) + spelling_id, machine_number, execution_count]
             FROM selected_execution WHERE configuration_id = ttnn_configuration_id) AS executions,
       to_json(ARRAY(
           SELECT hash FROM previous_hash
           WHERE EXISTS (SELECT FROM previous_hash) -- asked once; spares an empty table a scan for each row
             AND configuration_id = ttnn_configuration_id
       )) AS previous_hashes,
       hardware_id,
       mesh_config_id,
       signature_id,
       CASE WHEN $6::boolean THEN tensor_extents END AS tensor_extents
-- Operation by operation, so that rows flow from the start and all their text need not be sorted at once.
FROM (SELECT * FROM ttnn_operation WHERE $1 IS NULL OR ttnn_operation_id = ANY ($1) ORDER BY operation_name) AS operations,
     LATERAL (SELECT * FROM selected WHERE operation_id = ttnn_operation_id ORDER BY config_hash) AS configurations
ORDER BY operation_name, config_hash
