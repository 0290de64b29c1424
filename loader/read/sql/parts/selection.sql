-- A ttops_selection: $1 operation ids, $2 hardware ids, $3 mesh ids, $4 hashes, $5 run source ids. Null selects all;
-- an unnamed statement is planned with its values, so such a condition costs nothing. If the first hash is "-",
-- the others are those to leave out. IS FALSE lets PostgreSQL 14 hash that list, as NOT would not.
WITH selected_execution AS NOT MATERIALIZED (
    SELECT * FROM execution WHERE $5::integer[] IS NULL OR run_source_id = ANY ($5)
), selected AS NOT MATERIALIZED (
    SELECT * FROM ttnn_configuration
    WHERE ($1::integer[] IS NULL OR operation_id = ANY ($1))
      AND ($2::integer[] IS NULL OR hardware_id = ANY ($2))
      AND ($3::integer[] IS NULL OR mesh_config_id = ANY ($3))
      AND ($4::text[] IS NULL OR CASE WHEN $4[1] = '-' THEN (config_hash = ANY ($4)) IS FALSE ELSE config_hash = ANY ($4) END)
      AND ($5 IS NULL OR EXISTS (SELECT FROM selected_execution e WHERE e.configuration_id = ttnn_configuration_id))
)
