-- $1 [shape or null, device count] of each.
WITH given AS (
    SELECT translate(mesh ->> 0, '[]', '{}')::integer[] AS mesh_shape,
           (mesh ->> 1)::integer AS device_count,
           coalesce(translate(mesh ->> 0, ',[]', 'x'),
                    (mesh ->> 1) || CASE mesh ->> 1 WHEN '1' THEN ' device' ELSE ' devices' END) AS mesh_name,
           n
    FROM unnest($1::json[]) WITH ORDINALITY AS given (mesh, n)
), added AS (
    INSERT INTO ttnn_mesh_config (mesh_shape, device_count, mesh_name)
    SELECT mesh_shape, device_count, mesh_name FROM given
    WHERE mesh_name NOT IN (SELECT mesh_name FROM ttnn_mesh_config)
    ORDER BY n
    RETURNING *
)
SELECT ttnn_mesh_config_id AS id
FROM given JOIN (TABLE ttnn_mesh_config UNION ALL TABLE added) AS stored USING (mesh_name)
ORDER BY n
