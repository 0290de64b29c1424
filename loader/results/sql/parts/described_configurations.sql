-- What the lists say of the configurations in `listed`.
, described AS MATERIALIZED (
    SELECT configuration_id, config_hash, operation_name AS operation, hardware_name AS hardware, mesh_name AS mesh, models
    FROM ttnn_configuration_summary
    JOIN (SELECT configuration_id, array_agg(DISTINCT model_name COLLATE "C") AS models
          FROM execution JOIN run_source USING (run_source_id) JOIN ttnn_model ON ttnn_model_id = model_id
          WHERE configuration_id = ANY (ARRAY(TABLE listed))
          GROUP BY configuration_id) AS users USING (configuration_id)
    WHERE configuration_id = ANY (ARRAY(TABLE listed))
)
