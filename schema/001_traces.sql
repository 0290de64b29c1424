-- Traced configurations, the runs that brought them, and how often each ran. docs/schema.md lists the public relations.
-- Migrations run with the schema alone on search_path, inside the writer's transaction and under its lock.

CREATE TABLE ttops_state (
    singleton         boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    hash_recipe       text NOT NULL,
    -- Not a sequence: a dry run must not use up the ids that manifests pin, and a deleted run's id must not return.
    last_trace_run_id integer NOT NULL
);
INSERT INTO ttops_state (hash_recipe, last_trace_run_id) VALUES ('G5', 0);


-- Names

CREATE FUNCTION operation_matches(operation text, wanted text) RETURNS boolean IMMUTABLE PARALLEL SAFE
RETURN replace(operation, '::', '.') IN (
    replace(wanted, '::', '.'),
    'ttnn.' || replace(wanted, '::', '.'),
    'ttnn.experimental.' || replace(wanted, '::', '.'),
    'ttnn.transformer.' || replace(wanted, '::', '.'),
    'experimental.' || replace(wanted, '::', '.'));
COMMENT ON FUNCTION operation_matches IS 'Takes ttnn::add, ttnn.add and add alike';

CREATE FUNCTION enum_matches(value text, wanted text) RETURNS boolean IMMUTABLE PARALLEL SAFE
RETURN lower(split_part(replace(value, '::', '.'), '.', -1)) = lower(split_part(replace(wanted, '::', '.'), '.', -1));
COMMENT ON FUNCTION enum_matches IS 'Takes DataType.BFLOAT16 and bfloat16 alike';

CREATE FUNCTION placement_matches(placement text, wanted text) RETURNS boolean IMMUTABLE PARALLEL SAFE
RETURN strpos(translate(replace(lower(placement), 'placement', ''), ' ''"', ''),
              translate(replace(lower(wanted), 'placement', ''), ' ''"', '')) > 0;
COMMENT ON FUNCTION placement_matches IS 'Takes any part of a placement, such as Shard(2), however it is spaced or quoted';

CREATE TABLE ttnn_operation (
    ttnn_operation_id   integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    operation_name      text COLLATE "C" NOT NULL UNIQUE,
    base_operation_name text COLLATE "C" NOT NULL GENERATED ALWAYS AS (regexp_replace(
        operation_name, '^(ttnn(::|[.])((experimental|transformer)(::|[.]))?|experimental(::|[.]))', '')) STORED
);

CREATE TABLE ttnn_model (
    ttnn_model_id       integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    source_file         text NOT NULL,
    hf_model_identifier text,
    model_name          text NOT NULL UNIQUE DEFERRABLE,
    model_family        text,
    is_lead_model       boolean NOT NULL DEFAULT false
);
-- Arrays compare nulls as equal, which a plain unique constraint cannot before PostgreSQL 15.
CREATE UNIQUE INDEX ttnn_model_source_key ON ttnn_model ((ARRAY[source_file, hf_model_identifier]));

CREATE FUNCTION models_matching(wanted text) RETURNS SETOF integer STABLE PARALLEL SAFE ROWS 2
BEGIN ATOMIC
    SELECT ttnn_model_id FROM ttnn_model
    WHERE CASE WHEN EXISTS (SELECT FROM ttnn_model WHERE lower(model_name) = lower(wanted))
               THEN lower(model_name) = lower(wanted)
               ELSE strpos(lower(concat_ws(E'\n', model_name, source_file, hf_model_identifier)), lower(wanted)) > 0 END;
END;
COMMENT ON FUNCTION models_matching IS 'The model of that name; failing that, those with the text in any of their names';

CREATE TABLE ttnn_hardware (
    ttnn_hardware_id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    board_type       text NOT NULL,
    device_series    text,
    card_count       integer,
    hardware_name    text NOT NULL GENERATED ALWAYS AS (
        coalesce(device_series, board_type) || coalesce(' x' || card_count::text, '')) STORED
);
CREATE UNIQUE INDEX ttnn_hardware_key ON ttnn_hardware ((ARRAY[board_type, device_series, card_count::text]));

CREATE FUNCTION hardware_matches(board_type text, device_series text, hardware_name text, wanted text) RETURNS boolean
IMMUTABLE PARALLEL SAFE
RETURN replace(lower(wanted), ' ', '') IN (
    replace(lower(board_type), ' ', ''), replace(lower(device_series), ' ', ''), replace(lower(hardware_name), ' ', ''));
COMMENT ON FUNCTION hardware_matches IS 'Takes wormhole, n300 or n300x4';

CREATE TABLE ttnn_mesh_config (
    ttnn_mesh_config_id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    mesh_shape          integer[],
    device_count        integer NOT NULL,
    mesh_name           text NOT NULL UNIQUE -- "2x4", or "8 devices" when only the count is known
);

CREATE FUNCTION mesh_matches(mesh_name text, wanted text) RETURNS boolean IMMUTABLE PARALLEL SAFE
RETURN replace(mesh_name, ' ', '') = translate(lower(wanted), ', []{}()', 'x');
COMMENT ON FUNCTION mesh_matches IS 'Takes 2x4 and [2, 4] alike';


-- Signatures
--
-- A row for each argument would double the cost of a load. But configurations mostly differ in their extents and
-- scalars; what is left, the signature, repeats. So the views below join a configuration to the rows of its signature.

CREATE TABLE signature (
    signature_id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    digest       bytea NOT NULL UNIQUE
);

CREATE TABLE signature_argument (
    signature_id   integer NOT NULL REFERENCES signature ON DELETE CASCADE,
    ordinal        integer NOT NULL,
    arg_name       text NOT NULL,
    arg_index      integer,
    is_tensor      boolean NOT NULL,
    is_tensor_list boolean NOT NULL,
    PRIMARY KEY (signature_id, ordinal)
);

CREATE TABLE signature_layout (
    signature_id      integer NOT NULL REFERENCES signature ON DELETE CASCADE,
    ordinal           integer NOT NULL,
    argument_ordinal  integer NOT NULL,
    path              text NOT NULL,
    is_tensor         boolean NOT NULL,
    first_extent      integer, -- the shape is ttnn_configuration.tensor_extents[first_extent:last_extent]
    last_extent       integer,
    dtype             text,
    layout            text,
    storage_type      text,
    memory_layout     text,
    buffer_type       text,
    shard_shape       integer[],
    shard_grid        json,
    shard_orientation text,
    placement         text,
    tensor_placement  json,
    PRIMARY KEY (signature_id, ordinal)
);


-- Configurations

CREATE TABLE ttnn_configuration (
    ttnn_configuration_id bigint PRIMARY KEY, -- given by the loader, so that COPY needs no answer
    operation_id          integer NOT NULL,
    hardware_id           integer,
    mesh_config_id        integer,
    signature_id          integer NOT NULL,
    config_hash           text COLLATE "C" NOT NULL UNIQUE,
    tensor_extents        integer[] NOT NULL,
    full_config_json      json NOT NULL -- not jsonb, which rewrites numbers and so would change the hash
) WITH (toast_tuple_target = 8160); -- compressing the few rows over 2 kB costs more than it saves
CREATE INDEX ON ttnn_configuration (operation_id, config_hash);


-- Runs and their counts

CREATE TABLE stored_run (
    trace_run_id integer PRIMARY KEY,
    trace_uid    text COLLATE "C" NOT NULL UNIQUE,
    tt_metal_sha text,
    loaded_at    timestamptz NOT NULL DEFAULT now(),
    metadata     json
);

-- An execution's key, less its configuration.
CREATE TABLE run_source (
    run_source_id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    trace_run_id  integer NOT NULL REFERENCES stored_run,
    model_id      integer NOT NULL REFERENCES ttnn_model,
    source        text,
    machine_key   text,           -- in a run without a uid, the machine_info that takes its place
    digest        bytea NOT NULL, -- of the two above, which may be too long for an index
    UNIQUE (trace_run_id, digest)
);
CREATE INDEX ON run_source (model_id);

-- Every member of an execution but its count, as first written. Thousands of executions share one.
CREATE TABLE execution_spelling (
    spelling_id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    digest      bytea NOT NULL UNIQUE,
    members     json NOT NULL
);

CREATE TABLE execution (
    configuration_id bigint NOT NULL,
    run_source_id    integer NOT NULL,
    spelling_id      integer NOT NULL,
    execution_count  bigint NOT NULL CHECK (execution_count >= 0),
    PRIMARY KEY (configuration_id, run_source_id)
);
CREATE INDEX ON execution (run_source_id);

-- Kept by run, so that deleting a run takes away the hashes that only it brought.
CREATE TABLE previous_hash (
    configuration_id bigint NOT NULL,
    trace_run_id     integer NOT NULL,
    hash             text COLLATE "C" NOT NULL,
    PRIMARY KEY (configuration_id, trace_run_id, hash)
);
CREATE INDEX ON previous_hash (hash);


-- References from the large tables
--
-- A foreign key runs a query for every row, which would take longer than all the rest of a load. These triggers check
-- the same rule once for each statement. They take no row locks; writers exclude each other with an advisory lock.

CREATE FUNCTION check_reference() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    child text := TG_ARGV[0];
    child_column text := TG_ARGV[1];
    parent text := TG_ARGV[2];
    parent_column text := TG_ARGV[3];
    in_child text := format('SELECT %I FROM %I.%I', child_column, TG_TABLE_SCHEMA, child);
    dangling bigint;
BEGIN
    -- No LIMIT: that would be planned in the hope of an early find, and normally there is none.
    EXECUTE format('SELECT key FROM (%s) AS suspects (key)'
                   ' WHERE key IS NOT NULL AND NOT EXISTS (SELECT FROM %I.%I WHERE %I = key)',
                   CASE WHEN TG_OP = 'TRUNCATE' THEN in_child
                        WHEN TG_TABLE_NAME = child THEN format('SELECT DISTINCT %I FROM changed', child_column)
                        ELSE format('%s WHERE %I IN (SELECT %I FROM changed)', in_child, child_column, parent_column) END,
                   TG_TABLE_SCHEMA, parent, parent_column)
        INTO dangling;
    IF dangling IS NOT NULL THEN
        RAISE foreign_key_violation USING MESSAGE =
            format('%s.%s refers to %s, which is not in %s', child, child_column, dangling, parent);
    END IF;
    RETURN NULL;
END $$;

CREATE PROCEDURE add_reference(child text, child_column text, parent text, parent_column text) LANGUAGE plpgsql AS $$
DECLARE
    guard record;
BEGIN
    FOR guard IN
        SELECT * FROM (VALUES (child, 'INSERT', 'NEW'), (child, 'UPDATE', 'NEW'), (parent, 'UPDATE', 'OLD'),
                              (parent, 'DELETE', 'OLD'), (parent, 'TRUNCATE', NULL)) AS guards (target, event, side)
    LOOP
        EXECUTE format('CREATE TRIGGER %I AFTER %s ON %I %s FOR EACH STATEMENT'
                       ' EXECUTE FUNCTION check_reference(%L, %L, %L, %L)',
                       concat_ws('_', child, child_column, lower(guard.event)), guard.event, guard.target,
                       'REFERENCING ' || guard.side || ' TABLE AS changed', child, child_column, parent, parent_column);
    END LOOP;
END $$;

CALL add_reference('ttnn_configuration', 'operation_id', 'ttnn_operation', 'ttnn_operation_id');
CALL add_reference('ttnn_configuration', 'hardware_id', 'ttnn_hardware', 'ttnn_hardware_id');
CALL add_reference('ttnn_configuration', 'mesh_config_id', 'ttnn_mesh_config', 'ttnn_mesh_config_id');
CALL add_reference('ttnn_configuration', 'signature_id', 'signature', 'signature_id');
CALL add_reference('execution', 'configuration_id', 'ttnn_configuration', 'ttnn_configuration_id');
CALL add_reference('execution', 'run_source_id', 'run_source', 'run_source_id');
CALL add_reference('execution', 'spelling_id', 'execution_spelling', 'spelling_id');
CALL add_reference('previous_hash', 'configuration_id', 'ttnn_configuration', 'ttnn_configuration_id');
CALL add_reference('previous_hash', 'trace_run_id', 'stored_run', 'trace_run_id');


-- Public views

CREATE VIEW ttnn_argument AS
SELECT c.ttnn_configuration_id AS configuration_id,
       a.arg_index,
       a.arg_name,
       a.is_tensor,
       a.is_tensor_list,
       l.dtype AS tensor_dtype,
       c.tensor_extents[l.first_extent:l.last_extent] AS tensor_shape,
       l.layout AS tensor_layout,
       l.storage_type AS tensor_storage_type,
       l.memory_layout AS tensor_memory_layout,
       l.buffer_type AS tensor_buffer_type,
       l.tensor_placement::jsonb AS tensor_placement_json,
       CASE WHEN a.is_tensor OR a.is_tensor_list
            THEN (c.full_config_json -> 'arguments' -> a.arg_name)::jsonb END AS tensor_spec_json,
       CASE WHEN NOT (a.is_tensor OR a.is_tensor_list)
            THEN (c.full_config_json -> 'arguments' -> a.arg_name)::jsonb END AS scalar_value_json
FROM signature_argument a
LEFT JOIN signature_layout l ON a.is_tensor AND (l.signature_id, l.argument_ordinal) = (a.signature_id, a.ordinal)
JOIN ttnn_configuration c ON c.signature_id = a.signature_id;
COMMENT ON VIEW ttnn_argument IS 'A row for each top-level argument of each configuration';

CREATE VIEW ttnn_layout AS
SELECT c.ttnn_configuration_id AS configuration_id,
       l.path,
       l.is_tensor,
       l.dtype,
       c.tensor_extents[l.first_extent:l.last_extent] AS shape,
       l.layout,
       l.storage_type,
       l.memory_layout,
       l.buffer_type,
       l.shard_shape,
       l.shard_grid::jsonb AS shard_grid,
       l.shard_orientation,
       l.placement
FROM signature_layout l
JOIN ttnn_configuration c USING (signature_id);
COMMENT ON VIEW ttnn_layout IS 'A row for each tensor or free-standing memory config, at any depth';

CREATE VIEW ttnn_configuration_summary AS
SELECT c.ttnn_configuration_id AS configuration_id,
       c.config_hash,
       o.operation_name,
       h.board_type,
       h.device_series,
       h.card_count,
       h.hardware_name,
       m.mesh_shape,
       m.mesh_name
FROM ttnn_configuration c
LEFT JOIN ttnn_operation o ON o.ttnn_operation_id = c.operation_id -- LEFT lets the planner drop a join that is unused
LEFT JOIN ttnn_hardware h ON h.ttnn_hardware_id = c.hardware_id
LEFT JOIN ttnn_mesh_config m ON m.ttnn_mesh_config_id = c.mesh_config_id;
COMMENT ON VIEW ttnn_configuration_summary IS 'Each configuration with the names of its operation, hardware and mesh';

CREATE VIEW ttnn_execution AS
SELECT e.configuration_id,
       s.trace_run_id,
       s.model_id,
       s.source,
       (p.members -> 'machine_info')::jsonb AS machine_info,
       e.execution_count
FROM execution e
JOIN run_source s USING (run_source_id)
LEFT JOIN execution_spelling p USING (spelling_id);
COMMENT ON VIEW ttnn_execution IS 'What each run counted';

CREATE VIEW ttnn_configuration_model AS
SELECT configuration_id, model_id, max(in_run)::bigint AS execution_count
FROM (SELECT configuration_id, model_id, sum(execution_count) AS in_run
      FROM ttnn_execution
      GROUP BY configuration_id, model_id, trace_run_id) AS runs
GROUP BY configuration_id, model_id;
COMMENT ON VIEW ttnn_configuration_model IS
    'The sum within a run and the largest across runs, so that tracing a model twice does not double its weight';

CREATE VIEW ttnn_previous_hash AS
SELECT DISTINCT configuration_id, hash AS previous_hash
FROM previous_hash;
COMMENT ON VIEW ttnn_previous_hash IS 'Hashes that files recorded for a configuration, other than its current one';

CREATE VIEW trace_run AS
SELECT r.trace_run_id,
       r.trace_uid,
       r.tt_metal_sha,
       (SELECT count(DISTINCT e.configuration_id)::integer
        FROM ttnn_execution e
        WHERE e.trace_run_id = r.trace_run_id) AS config_count,
       r.loaded_at,
       r.metadata
FROM stored_run r;
COMMENT ON VIEW trace_run IS 'One trace_uid, or the executions of one file that have none';
