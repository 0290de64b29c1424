SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA ttnn_ops;
CREATE TYPE ttnn_ops.duration_metric AS ENUM (
    'device_DEVICE FW DURATION [ns]',
    'device_DEVICE FW DURATION [ns]_cached',
    'device_DEVICE KERNEL DURATION [ns]',
    'device_DEVICE KERNEL DURATION [ns]_cached',
    'e2e_perf_ms',
    'e2e_perf_cached_ms'
);
CREATE TYPE ttnn_ops.sweep_outcome AS ENUM (
    'skipped',
    'passed',
    'failed'
);
CREATE PROCEDURE ttnn_ops.add_reference(IN child text, IN child_column text, IN parent text, IN parent_column text)
    LANGUAGE plpgsql
    AS $$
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
CREATE FUNCTION ttnn_ops.architecture_of(label text) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN CASE WHEN (label ~* 'wormhole|\m(n150|n300|wh)\M'::text) THEN 'wormhole'::text WHEN (label ~* 'blackhole|\m(p[13][05]0[a-z]?|bh)\M'::text) THEN 'blackhole'::text WHEN (label ~* 'grayskull'::text) THEN 'grayskull'::text ELSE NULL::text END;
CREATE FUNCTION ttnn_ops.check_reference() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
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
CREATE FUNCTION ttnn_ops.delete_results_of_run() RETURNS trigger
    LANGUAGE plpgsql
    AS $_$
BEGIN
    EXECUTE format('DELETE FROM %I.sweep_attempt WHERE run_id = $1', TG_TABLE_SCHEMA) USING OLD.run_id;
    RETURN OLD;
END $_$;
CREATE FUNCTION ttnn_ops.duration_in(metrics jsonb, metric ttnn_ops.duration_metric) RETURNS double precision
    LANGUAGE sql STABLE PARALLEL SAFE
    RETURN (jsonb_path_query_first((metrics -> (metric)::text), 'strict $.double()?(@ > 0.000000000000000000000000000001 && @ < 1000000000000000000000000000000)'::jsonpath, silent => true))::double precision;
CREATE FUNCTION ttnn_ops.enum_matches(value text, wanted text) RETURNS boolean
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN (lower(split_part(replace(value, '::'::text, '.'::text), '.'::text, '-1'::integer)) = lower(split_part(replace(wanted, '::'::text, '.'::text), '.'::text, '-1'::integer)));
COMMENT ON FUNCTION ttnn_ops.enum_matches(value text, wanted text) IS 'Takes DataType.BFLOAT16 and bfloat16 alike';
CREATE FUNCTION ttnn_ops.hardware_matches(board_type text, device_series text, hardware_name text, wanted text) RETURNS boolean
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN (replace(lower(wanted), ' '::text, ''::text) = ANY (ARRAY[replace(lower(board_type), ' '::text, ''::text), replace(lower(device_series), ' '::text, ''::text), replace(lower(hardware_name), ' '::text, ''::text)]));
COMMENT ON FUNCTION ttnn_ops.hardware_matches(board_type text, device_series text, hardware_name text, wanted text) IS 'Takes wormhole, n300 or n300x4';
CREATE FUNCTION ttnn_ops.mesh_matches(mesh_name text, wanted text) RETURNS boolean
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN (replace(mesh_name, ' '::text, ''::text) = translate(lower(wanted), ', []{}()'::text, 'x'::text));
COMMENT ON FUNCTION ttnn_ops.mesh_matches(mesh_name text, wanted text) IS 'Takes 2x4 and [2, 4] alike';
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE ttnn_ops.ttnn_model (
    ttnn_model_id integer NOT NULL,
    source_file text NOT NULL,
    hf_model_identifier text,
    model_name text NOT NULL,
    model_family text,
    is_lead_model boolean DEFAULT false NOT NULL
);
CREATE FUNCTION ttnn_ops.models_matching(wanted text) RETURNS SETOF integer
    LANGUAGE sql STABLE ROWS 2 PARALLEL SAFE
    BEGIN ATOMIC
 SELECT ttnn_model.ttnn_model_id
    FROM ttnn_ops.ttnn_model
   WHERE
         CASE
             WHEN (EXISTS ( SELECT
                FROM ttnn_ops.ttnn_model ttnn_model_1
               WHERE (lower(ttnn_model_1.model_name) = lower(models_matching.wanted)))) THEN (lower(ttnn_model.model_name) = lower(models_matching.wanted))
             ELSE (strpos(lower(concat_ws('
'::text, ttnn_model.model_name, ttnn_model.source_file, ttnn_model.hf_model_identifier)), lower(models_matching.wanted)) > 0)
         END;
END;
COMMENT ON FUNCTION ttnn_ops.models_matching(wanted text) IS 'The model of that name; failing that, those with the text in any of their names';
CREATE FUNCTION ttnn_ops.note_lost_traces() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    EXECUTE format('UPDATE %I.sweep_test SET lost_trace = true WHERE vector_hash IN (SELECT %I FROM deleted)',
                   TG_TABLE_SCHEMA, TG_ARGV[0]);
    RETURN NULL;
END $$;
CREATE FUNCTION ttnn_ops.operation_matches(operation text, wanted text) RETURNS boolean
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN (replace(operation, '::'::text, '.'::text) = ANY (ARRAY[replace(wanted, '::'::text, '.'::text), ('ttnn.'::text || replace(wanted, '::'::text, '.'::text)), ('ttnn.experimental.'::text || replace(wanted, '::'::text, '.'::text)), ('ttnn.transformer.'::text || replace(wanted, '::'::text, '.'::text)), ('experimental.'::text || replace(wanted, '::'::text, '.'::text))]));
COMMENT ON FUNCTION ttnn_ops.operation_matches(operation text, wanted text) IS 'Takes ttnn::add, ttnn.add and add alike';
CREATE FUNCTION ttnn_ops.placement_matches(placement text, wanted text) RETURNS boolean
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN (strpos(translate(replace(lower(placement), 'placement'::text, ''::text), ' ''"'::text, ''::text), translate(replace(lower(wanted), 'placement'::text, ''::text), ' ''"'::text, ''::text)) > 0);
COMMENT ON FUNCTION ttnn_ops.placement_matches(placement text, wanted text) IS 'Takes any part of a placement, such as Shard(2), however it is spaced or quoted';
CREATE TABLE ttnn_ops.sweep_run (
    run_id integer NOT NULL,
    pipeline_id text NOT NULL,
    run_contents text NOT NULL,
    run_type text,
    is_replay boolean GENERATED ALWAYS AS ((NOT (run_type IS DISTINCT FROM 'replay'::text))) STORED,
    git_branch text,
    git_sha text,
    card_types text[] NOT NULL,
    started_at timestamp with time zone NOT NULL,
    loaded_at timestamp with time zone DEFAULT now() NOT NULL,
    workflow text,
    is_named boolean DEFAULT true NOT NULL,
    has_run_object boolean DEFAULT true NOT NULL,
    is_pull_request boolean DEFAULT false NOT NULL,
    revision integer DEFAULT 0 NOT NULL
);
CREATE VIEW ttnn_ops.sweep_run_order AS
 SELECT sweep_run.run_id,
    sweep_run.pipeline_id,
    sweep_run.run_contents,
    sweep_run.run_type,
    sweep_run.is_replay,
    sweep_run.git_branch,
    sweep_run.git_sha,
    sweep_run.card_types,
    sweep_run.started_at,
    sweep_run.loaded_at,
    sweep_run.workflow,
    sweep_run.is_named,
    sweep_run.has_run_object,
    sweep_run.is_pull_request,
    NULLIF(sweep_run.git_branch, 'HEAD'::text) AS branch,
    (NULLIF(sweep_run.git_branch, 'HEAD'::text) ||
        CASE
            WHEN sweep_run.is_pull_request THEN ' (pull request)'::text
            ELSE ''::text
        END) AS line,
    row_number() OVER (ORDER BY sweep_run.started_at, (length(sweep_run.pipeline_id)), sweep_run.pipeline_id, sweep_run.run_id) AS "position"
   FROM ttnn_ops.sweep_run;
CREATE VIEW ttnn_ops.default_line AS
 SELECT sweep_run_order.line
   FROM ttnn_ops.sweep_run_order
  WHERE ((sweep_run_order.line IS NOT NULL) AND (NOT sweep_run_order.is_replay) AND (NOT sweep_run_order.is_pull_request))
  GROUP BY sweep_run_order.line
  ORDER BY (sweep_run_order.line = 'main'::text) DESC, (sweep_run_order.line = 'master'::text) DESC, (count(*)) DESC, (min(sweep_run_order."position"))
 LIMIT 1;
CREATE TABLE ttnn_ops.execution (
    configuration_id bigint NOT NULL,
    run_source_id integer NOT NULL,
    spelling_id integer NOT NULL,
    execution_count bigint NOT NULL,
    machine_number integer DEFAULT 0 NOT NULL,
    CONSTRAINT execution_execution_count_check CHECK ((execution_count >= 0))
);
CREATE TABLE ttnn_ops.execution_spelling (
    spelling_id integer NOT NULL,
    digest bytea NOT NULL,
    members json NOT NULL
);
ALTER TABLE ttnn_ops.execution_spelling ALTER COLUMN spelling_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME ttnn_ops.execution_spelling_spelling_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE ttnn_ops.finding_acceptance (
    finding_id text NOT NULL,
    kind text NOT NULL,
    summary text NOT NULL,
    growth double precision,
    reason text,
    until date,
    accepted_by text DEFAULT CURRENT_USER NOT NULL,
    accepted_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE ttnn_ops.history_checkpoint (
    checkpoint_id integer NOT NULL,
    line text,
    runs integer NOT NULL,
    runs_digest bigint NOT NULL,
    last_test_id integer NOT NULL,
    tests_digest bigint NOT NULL,
    bytes_digest bigint NOT NULL
);
ALTER TABLE ttnn_ops.history_checkpoint ALTER COLUMN checkpoint_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME ttnn_ops.history_checkpoint_checkpoint_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE ttnn_ops.history_piece (
    checkpoint_id integer NOT NULL,
    piece integer NOT NULL,
    part integer NOT NULL,
    bytes bytea NOT NULL
);
ALTER TABLE ONLY ttnn_ops.history_piece ALTER COLUMN bytes SET STORAGE EXTERNAL;
CREATE TABLE ttnn_ops.plan_shard (
    plan_id integer NOT NULL,
    shard_name text NOT NULL COLLATE pg_catalog."C",
    hardware_name text,
    config_hashes text[] NOT NULL COLLATE pg_catalog."C"
);
ALTER TABLE ONLY ttnn_ops.plan_shard ALTER COLUMN config_hashes SET STORAGE EXTERNAL;
CREATE TABLE ttnn_ops.sweep_plan (
    plan_id integer NOT NULL,
    pipeline_id text NOT NULL,
    run_contents text,
    run_source_ids integer[] NOT NULL,
    made_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE VIEW ttnn_ops.planned_run AS
 SELECT DISTINCT ON (r.run_id) r.run_id,
    p.plan_id
   FROM (ttnn_ops.sweep_run r
     JOIN ttnn_ops.sweep_plan p ON (((p.pipeline_id = r.pipeline_id) AND ((p.run_contents = r.run_contents) IS NOT FALSE))))
  WHERE (NOT r.is_replay)
  ORDER BY r.run_id, p.run_contents;
CREATE TABLE ttnn_ops.previous_hash (
    configuration_id bigint NOT NULL,
    hash text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE ttnn_ops.sweep_suite (
    suite_id integer NOT NULL,
    full_test_name text NOT NULL COLLATE pg_catalog."C",
    suite text COLLATE pg_catalog."C",
    card_type text COLLATE pg_catalog."C",
    runner_card text COLLATE pg_catalog."C"
);
CREATE TABLE ttnn_ops.sweep_test (
    test_id integer NOT NULL,
    suite_id integer NOT NULL,
    has_hash boolean NOT NULL,
    lost_trace boolean DEFAULT false NOT NULL,
    vector_hash text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE ttnn_ops.ttnn_configuration (
    ttnn_configuration_id bigint NOT NULL,
    operation_id integer NOT NULL,
    hardware_id integer,
    mesh_config_id integer,
    signature_id integer NOT NULL,
    config_hash text NOT NULL COLLATE pg_catalog."C",
    tensor_extents integer[] NOT NULL,
    full_config_json json NOT NULL
)
WITH (toast_tuple_target='8160');
CREATE VIEW ttnn_ops.resolved_test AS
 SELECT t.test_id,
    t.suite_id,
    t.has_hash,
    t.lost_trace,
    t.vector_hash,
    s.full_test_name,
    s.suite,
    s.card_type,
    s.runner_card,
        CASE
            WHEN t.has_hash THEN t.vector_hash
            ELSE NULL::text
        END AS reported_hash,
    COALESCE(s.card_type, s.runner_card, 'n/a'::text) AS card,
    COALESCE(c.ttnn_configuration_id, p.configuration_id) AS configuration_id,
    c.config_hash AS current_hash,
        CASE
            WHEN (c.config_hash IS NOT NULL) THEN 'current'::text
            WHEN (p.configuration_id IS NOT NULL) THEN 'previous'::text
            WHEN (p.hash IS NOT NULL) THEN 'ambiguous'::text
            ELSE 'unknown'::text
        END AS match
   FROM (((ttnn_ops.sweep_test t
     JOIN ttnn_ops.sweep_suite s USING (suite_id))
     LEFT JOIN ttnn_ops.ttnn_configuration c ON ((c.config_hash = t.vector_hash)))
     LEFT JOIN ( SELECT previous_hash.hash,
                CASE
                    WHEN (min(previous_hash.configuration_id) = max(previous_hash.configuration_id)) THEN min(previous_hash.configuration_id)
                    ELSE NULL::bigint
                END AS configuration_id
           FROM ttnn_ops.previous_hash
          GROUP BY previous_hash.hash) p ON ((p.hash = t.vector_hash)));
CREATE TABLE ttnn_ops.run_source (
    run_source_id integer NOT NULL,
    trace_run_id integer NOT NULL,
    model_id integer NOT NULL,
    source text,
    machine_key text,
    digest bytea NOT NULL
);
ALTER TABLE ttnn_ops.run_source ALTER COLUMN run_source_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME ttnn_ops.run_source_run_source_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE ttnn_ops.signature (
    signature_id integer NOT NULL,
    digest bytea NOT NULL
);
CREATE TABLE ttnn_ops.signature_argument (
    signature_id integer NOT NULL,
    ordinal integer NOT NULL,
    arg_name text NOT NULL,
    arg_index integer,
    is_tensor boolean NOT NULL,
    is_tensor_list boolean NOT NULL
);
CREATE TABLE ttnn_ops.signature_layout (
    signature_id integer NOT NULL,
    ordinal integer NOT NULL,
    argument_ordinal integer NOT NULL,
    path text NOT NULL,
    is_tensor boolean NOT NULL,
    first_extent integer,
    last_extent integer,
    dtype text,
    layout text,
    storage_type text,
    memory_layout text,
    buffer_type text,
    shard_shape integer[],
    shard_grid json,
    shard_orientation text,
    placement text,
    tensor_placement json
);
ALTER TABLE ttnn_ops.signature ALTER COLUMN signature_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME ttnn_ops.signature_signature_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE ttnn_ops.stored_run (
    trace_run_id integer NOT NULL,
    trace_uid text NOT NULL COLLATE pg_catalog."C",
    tt_metal_sha text,
    loaded_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata json
);
CREATE TABLE ttnn_ops.sweep_attempt (
    run_id integer NOT NULL,
    test_id integer NOT NULL,
    attempt smallint NOT NULL,
    is_last boolean NOT NULL,
    outcome ttnn_ops.sweep_outcome NOT NULL,
    started_at timestamp with time zone,
    finished_at timestamp with time zone,
    duration double precision,
    duration_metric ttnn_ops.duration_metric,
    status text,
    host text,
    git_sha text,
    error_message text,
    error_hash text,
    message text,
    metrics jsonb
);
CREATE VIEW ttnn_ops.sweep_attempts AS
 SELECT a.run_id,
    t.full_test_name,
    t.reported_hash,
    COALESCE(t.current_hash, ( SELECT ttnn_configuration.config_hash
           FROM ttnn_ops.ttnn_configuration
          WHERE (ttnn_configuration.ttnn_configuration_id = t.configuration_id))) AS input_hash,
    t.match,
    a.status,
    (a.outcome)::text AS outcome,
    t.card AS card_type,
    t.runner_card,
    a.git_sha,
    a.error_message,
    a.error_hash,
    a.metrics,
    a.finished_at,
    r.is_replay,
    t.suite,
    a.host,
    a.started_at,
    a.message,
    a.duration,
    (a.duration_metric)::text AS duration_metric,
    (a.attempt)::integer AS attempt,
    a.is_last
   FROM ((ttnn_ops.sweep_attempt a
     JOIN ttnn_ops.resolved_test t USING (test_id))
     JOIN ttnn_ops.sweep_run r USING (run_id));
COMMENT ON VIEW ttnn_ops.sweep_attempts IS 'Every attempt at each test in each run; join input_hash to config_hash';
ALTER TABLE ttnn_ops.sweep_plan ALTER COLUMN plan_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME ttnn_ops.sweep_plan_plan_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE VIEW ttnn_ops.sweep_results AS
 SELECT sweep_attempts.run_id,
    sweep_attempts.full_test_name,
    sweep_attempts.reported_hash,
    sweep_attempts.input_hash,
    sweep_attempts.match,
    sweep_attempts.status,
    sweep_attempts.outcome,
    sweep_attempts.card_type,
    sweep_attempts.runner_card,
    sweep_attempts.git_sha,
    sweep_attempts.error_message,
    sweep_attempts.error_hash,
    sweep_attempts.metrics,
    sweep_attempts.finished_at,
    sweep_attempts.is_replay,
    sweep_attempts.suite,
    sweep_attempts.host,
    sweep_attempts.started_at,
    sweep_attempts.message,
    sweep_attempts.duration,
    sweep_attempts.duration_metric,
    sweep_attempts.attempt
   FROM ttnn_ops.sweep_attempts
  WHERE sweep_attempts.is_last;
COMMENT ON VIEW ttnn_ops.sweep_results IS 'The last attempt at each test in each run; join input_hash to config_hash';
ALTER TABLE ttnn_ops.sweep_run ALTER COLUMN run_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME ttnn_ops.sweep_run_run_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
ALTER TABLE ttnn_ops.sweep_suite ALTER COLUMN suite_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME ttnn_ops.sweep_suite_suite_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE VIEW ttnn_ops.ttnn_execution AS
 SELECT e.configuration_id,
    s.trace_run_id,
    s.model_id,
    s.source,
    ((p.members -> 'machine_info'::text))::jsonb AS machine_info,
    e.execution_count
   FROM ((ttnn_ops.execution e
     JOIN ttnn_ops.run_source s USING (run_source_id))
     LEFT JOIN ttnn_ops.execution_spelling p USING (spelling_id));
COMMENT ON VIEW ttnn_ops.ttnn_execution IS 'What each run counted';
CREATE VIEW ttnn_ops.trace_run AS
 SELECT r.trace_run_id,
    r.trace_uid,
    r.tt_metal_sha,
    ( SELECT (count(DISTINCT e.configuration_id))::integer AS count
           FROM ttnn_ops.ttnn_execution e
          WHERE (e.trace_run_id = r.trace_run_id)) AS config_count,
    r.loaded_at,
    r.metadata
   FROM ttnn_ops.stored_run r;
COMMENT ON VIEW ttnn_ops.trace_run IS 'One trace_uid, or the executions of one file that have none';
CREATE VIEW ttnn_ops.ttnn_argument AS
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
    (l.tensor_placement)::jsonb AS tensor_placement_json,
        CASE
            WHEN (a.is_tensor OR a.is_tensor_list) THEN (((c.full_config_json -> 'arguments'::text) -> a.arg_name))::jsonb
            ELSE NULL::jsonb
        END AS tensor_spec_json,
        CASE
            WHEN (NOT (a.is_tensor OR a.is_tensor_list)) THEN (((c.full_config_json -> 'arguments'::text) -> a.arg_name))::jsonb
            ELSE NULL::jsonb
        END AS scalar_value_json
   FROM ((ttnn_ops.signature_argument a
     LEFT JOIN ttnn_ops.signature_layout l ON ((a.is_tensor AND ((l.signature_id = a.signature_id) AND (l.argument_ordinal = a.ordinal)))))
     JOIN ttnn_ops.ttnn_configuration c ON ((c.signature_id = a.signature_id)));
COMMENT ON VIEW ttnn_ops.ttnn_argument IS 'A row for each top-level argument of each configuration';
CREATE VIEW ttnn_ops.ttnn_configuration_model AS
 SELECT runs.configuration_id,
    runs.model_id,
    (max(runs.in_run))::bigint AS execution_count
   FROM ( SELECT ttnn_execution.configuration_id,
            ttnn_execution.model_id,
            sum(ttnn_execution.execution_count) AS in_run
           FROM ttnn_ops.ttnn_execution
          GROUP BY ttnn_execution.configuration_id, ttnn_execution.model_id, ttnn_execution.trace_run_id) runs
  GROUP BY runs.configuration_id, runs.model_id;
COMMENT ON VIEW ttnn_ops.ttnn_configuration_model IS 'The sum within a run and the largest across runs, so that tracing a model twice does not double its weight';
CREATE TABLE ttnn_ops.ttnn_hardware (
    ttnn_hardware_id integer NOT NULL,
    board_type text NOT NULL,
    device_series text,
    card_count integer,
    hardware_name text GENERATED ALWAYS AS ((COALESCE(device_series, board_type) || COALESCE((' x'::text || (card_count)::text), ''::text))) STORED NOT NULL
);
CREATE TABLE ttnn_ops.ttnn_mesh_config (
    ttnn_mesh_config_id integer NOT NULL,
    mesh_shape integer[],
    device_count integer NOT NULL,
    mesh_name text NOT NULL
);
CREATE TABLE ttnn_ops.ttnn_operation (
    ttnn_operation_id integer NOT NULL,
    operation_name text NOT NULL COLLATE pg_catalog."C",
    base_operation_name text GENERATED ALWAYS AS (regexp_replace(operation_name, '^(ttnn(::|[.])((experimental|transformer)(::|[.]))?|experimental(::|[.]))'::text, ''::text)) STORED NOT NULL COLLATE pg_catalog."C"
);
CREATE VIEW ttnn_ops.ttnn_configuration_summary AS
 SELECT c.ttnn_configuration_id AS configuration_id,
    c.config_hash,
    o.operation_name,
    h.board_type,
    h.device_series,
    h.card_count,
    h.hardware_name,
    m.mesh_shape,
    m.mesh_name
   FROM (((ttnn_ops.ttnn_configuration c
     LEFT JOIN ttnn_ops.ttnn_operation o ON ((o.ttnn_operation_id = c.operation_id)))
     LEFT JOIN ttnn_ops.ttnn_hardware h ON ((h.ttnn_hardware_id = c.hardware_id)))
     LEFT JOIN ttnn_ops.ttnn_mesh_config m ON ((m.ttnn_mesh_config_id = c.mesh_config_id)));
COMMENT ON VIEW ttnn_ops.ttnn_configuration_summary IS 'Each configuration with the names of its operation, hardware and mesh';
ALTER TABLE ttnn_ops.ttnn_hardware ALTER COLUMN ttnn_hardware_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME ttnn_ops.ttnn_hardware_ttnn_hardware_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE VIEW ttnn_ops.ttnn_layout AS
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
    (l.shard_grid)::jsonb AS shard_grid,
    l.shard_orientation,
    l.placement
   FROM (ttnn_ops.signature_layout l
     JOIN ttnn_ops.ttnn_configuration c USING (signature_id));
COMMENT ON VIEW ttnn_ops.ttnn_layout IS 'A row for each tensor or free-standing memory config, at any depth';
ALTER TABLE ttnn_ops.ttnn_mesh_config ALTER COLUMN ttnn_mesh_config_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME ttnn_ops.ttnn_mesh_config_ttnn_mesh_config_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
ALTER TABLE ttnn_ops.ttnn_model ALTER COLUMN ttnn_model_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME ttnn_ops.ttnn_model_ttnn_model_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
ALTER TABLE ttnn_ops.ttnn_operation ALTER COLUMN ttnn_operation_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME ttnn_ops.ttnn_operation_ttnn_operation_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE VIEW ttnn_ops.ttnn_previous_hash AS
 SELECT DISTINCT previous_hash.configuration_id,
    previous_hash.hash AS previous_hash
   FROM ttnn_ops.previous_hash;
COMMENT ON VIEW ttnn_ops.ttnn_previous_hash IS 'Hashes that files recorded for a configuration, other than its current one';
CREATE TABLE ttnn_ops.ttops_migration (
    version integer NOT NULL,
    name text NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE ttnn_ops.ttops_state (
    singleton boolean DEFAULT true NOT NULL,
    hash_recipe text NOT NULL,
    last_trace_run_id integer NOT NULL,
    CONSTRAINT ttops_state_singleton_check CHECK (singleton)
);
INSERT INTO ttnn_ops.execution VALUES
	(1, 1, 1, 1792, 0),
	(2, 2, 2, 3840, 0),
	(3, 3, 3, 96, 0),
	(4, 4, 4, 1920, 0),
	(5, 3, 3, 192, 0),
	(6, 1, 1, 3584, 0),
	(6, 5, 5, 48, 0),
	(7, 4, 4, 3968, 0),
	(8, 1, 1, 1824, 0),
	(9, 2, 2, 3872, 0),
	(10, 3, 3, 8, 0),
	(11, 1, 1, 896, 0),
	(11, 5, 5, 24, 0),
	(12, 4, 4, 32, 0),
	(12, 6, 6, 32, 0),
	(13, 4, 4, 2048, 0),
	(13, 6, 6, 56, 0),
	(14, 2, 2, 1984, 0);
INSERT INTO ttnn_ops.execution_spelling OVERRIDING SYSTEM VALUE VALUES
	(1, '\x9d7487eb2d92314f0087e98e6d16d61aff80b58f375cad533006a976821d8e91', '{"machine_info":{"board_type":"Wormhole","card_count":1,"device_count":2,"device_ids":[0,1],"device_series":"n300","mesh_device_shape":[1,2]},"source":"models/demos/heron/demo/text_demo.py [HF_MODEL:example-labs/Heron-3B-Instruct]","trace_uid":"6513270e-269e-4d37-b2a7-4de452e6b438"}'),
	(2, '\xefd4445613e005cb94b773fd1c610871c297606ce022f9ab982be21fa8d4647b', '{"machine_info":{"board_type":"Wormhole","card_count":4,"device_count":8,"device_ids":[4,0,3,7,5,1,2,6],"device_series":"n300","mesh_device_shape":[2,4]},"source":"models/demos/osprey/demo/text_demo.py [HF_MODEL:example-labs/Osprey-34B]","trace_uid":"d23f0824-128b-4f33-8c5c-7fd0a6a3a450"}'),
	(3, '\xe64560fd9af5062630e0f7ade28c979b64091041f0fa0f488b85b2413ef40e33', '{"machine_info":{"board_type":"Blackhole","card_count":1,"device_count":1,"device_ids":[0],"device_series":"p150b","mesh_device_shape":[1,1]},"source":"models/demos/wren_vit/demo/demo.py","trace_uid":"9531985d-5d9d-49f8-9818-e811892f902b"}'),
	(4, '\x84f0b3de59cd95fce28ea7bfc82b2ce772008302a5ac2198eecb8fddc3e0925a', '{"machine_info":{"board_type":"Wormhole","card_count":4,"device_count":8,"device_ids":[0,4,5,1,2,6,7,3],"device_series":"n300","mesh_device_shape":[1,8]},"source":"models/demos/osprey/demo/text_demo.py [HF_MODEL:example-labs/Osprey-34B]","trace_uid":"36f675cc-81e7-4ef5-a8e2-5d940ed90475"}'),
	(5, '\x2bef55c1c89d654ecf171a51f49e6f97c1da09287cef9369c069b7e6eae32708', '{"machine_info":{"board_type":"Wormhole","card_count":1,"device_count":2,"device_ids":[0,1],"device_series":"n300","mesh_device_shape":[1,2]},"source":"models/demos/wren_vit/demo/demo.py","trace_uid":"90c192cf-d3ac-44af-8f21-ddb66cad4a26"}'),
	(6, '\xa278529e8b3167ca618d3d510f576a3aa09d9ce3198a845607cb4353c7931d9d', '{"machine_info":{"board_type":"Wormhole","card_count":4,"device_count":8,"device_ids":[0,4,5,1,2,6,7,3],"device_series":"n300","mesh_device_shape":[1,8]},"source":"models/demos/heron/demo/text_demo.py [HF_MODEL:example-labs/Heron-3B-Instruct]","trace_uid":"ae97ba94-d0ed-482f-8f6d-05584ef8aa38"}');
INSERT INTO ttnn_ops.plan_shard VALUES
	(1, 'p150bx1-1x1-1', 'p150b x1', '{1677416cb2c3b989ac6f53e6477069b1c4596490bcc5ae4beca0e327543da923,2272b4ff9f9a04244078eb3bbf4a64c98e448b486313b0671ab73f6d345ec614,418ac8de8c2a0d69a3cd64fb75e199c52fb8ad8a6442efc1d67aae141ed8c2e7}'),
	(1, 'n300x4-1x8-2', 'n300 x4', '{251ab255d0b3bf7aae1db5c8befaec214b76e33c1b15c2f1be8424f290e74084,25b87e5defc5a0b1be6aa4d30788cf050c8ff2d63e49b6d38b4c3f6604b40ace,62a1dad42cc1064041f49cef151e67b3e90bf1ae5ef8627f337d084dada5320a,cddf2a4d3c6e3e5f79c5ad7565f262ee9edfe4ca06a8c29dd0b6b5dd98606fb7}'),
	(1, 'n300x1-1x2-3', 'n300 x1', '{2c961cfeb2926560f996d0b8a441f8e316b8acc990cf1b20fde9f39fabe9b31c,6aa6e961297eb8c99a28e69592e9f2f1594eaec446c069a1a41bdb2f373d19de,9f750898800596e0bfb337b341953d402297d741b6d7b1412036466111dd67ba,df9bf9a089bc02c7618fa1cef234b642e2e3a3b551b2bf29784ba1ef89dc3535}'),
	(1, 'n300x4-2x4-4', 'n300 x4', '{2db769f552f7904f24a447f625b51b1391898e240efc35c356651fbe766af9b1,a93cad37c66d2fa423c2f4e7ba47c87dacf90764d97e968bb40143f2a76f8ccb,f08a08e78960dd18fa1b746e5cac895f3f57c870e55e7fe1288f8de9a42d36a6}');
INSERT INTO ttnn_ops.previous_hash VALUES
	(3, 'e2e55b10452eaf1b3c7f774dfb9023874120f446f3193f06b5a2c1b71ef47541'),
	(5, '17232b89e542eec305a10a27f15d182e9134104696d5548b7c54b41699c86a63'),
	(10, '184fd4694bccd0b3d8b0fd5ffc059d1c229a8dee933095efd3ce3486e65a9586');
INSERT INTO ttnn_ops.run_source OVERRIDING SYSTEM VALUE VALUES
	(1, 1, 1, 'models/demos/heron/demo/text_demo.py [HF_MODEL:example-labs/Heron-3B-Instruct]', NULL, '\xd90a2a86bf108247f55fe9ace7df229eebf84e2fea940c812b11f79573ff760d'),
	(2, 2, 2, 'models/demos/osprey/demo/text_demo.py [HF_MODEL:example-labs/Osprey-34B]', NULL, '\x7e9ad1c76e9c57125065a5c6db08098d90056564eb19c1a2c5a032c8d7b6e9c6'),
	(3, 3, 3, 'models/demos/wren_vit/demo/demo.py', NULL, '\x43612c85431345673e86b6b6a838f6183ad57e6cd9b23e6248aedbf25d72d1a8'),
	(4, 4, 2, 'models/demos/osprey/demo/text_demo.py [HF_MODEL:example-labs/Osprey-34B]', NULL, '\x7e9ad1c76e9c57125065a5c6db08098d90056564eb19c1a2c5a032c8d7b6e9c6'),
	(5, 5, 3, 'models/demos/wren_vit/demo/demo.py', NULL, '\x43612c85431345673e86b6b6a838f6183ad57e6cd9b23e6248aedbf25d72d1a8'),
	(6, 6, 1, 'models/demos/heron/demo/text_demo.py [HF_MODEL:example-labs/Heron-3B-Instruct]', NULL, '\xd90a2a86bf108247f55fe9ace7df229eebf84e2fea940c812b11f79573ff760d');
INSERT INTO ttnn_ops.signature OVERRIDING SYSTEM VALUE VALUES
	(1, '\xe1f2f5075766054e469901a16c6e29175a64a2605145c7d3c5e24db19296583f'),
	(2, '\xd887a74b32900505fc524b9c41f1e68552f50aee2ac0c780a006571ac19d9d28'),
	(3, '\x39ad9b97ca460f05858162fe1449b3849915611c56d49bd6d2dc17e6a14afb6e'),
	(4, '\x19393ad70e3a50ee9d3ac82a09458b96205b2e6d6182967790e33f520c32ca1e'),
	(5, '\x06dedcd4dee5e0ca031b84495fa879b164ac145d0183df122a2cab1236056acb'),
	(6, '\xc062e3c8e8508e7794a3487e81117f7e8d9065ba8561a184dee95558fecff14b'),
	(7, '\xfa0c9a1c4a06878dd35bf0b9bfff1ad709becb0bf20a21c8d986fd97de6c51b6'),
	(8, '\xb4c664c3f6dcc8013cd63d01db24d2393dd4214dea17987c0e0bceb119185c08'),
	(9, '\x89ddf438fc18ffef6a64a314374a12b31333f6e13b130f5c4218fcb7ba008913'),
	(10, '\x992d438f6a54de114cb705d555109487ce8ac56531d60e87afe1c5f22b84be04'),
	(11, '\xca8916b596b1f94c2438e9e6ebc147d06b509e72ba23862f8c655abbcd97ee8e'),
	(12, '\xec2938185e4e066ff9ecbed80134d0be9552615ab3b6587d486d72b78314afef'),
	(13, '\x4e2820072a4f3aedaeb05a70eaa0c3f220b82265e0441bbe680655cf7c0294fd'),
	(14, '\xcefd0c164fd53e8e708980463a0f3d362bafaaddb6999ec786d27f4a99299695');
INSERT INTO ttnn_ops.signature_argument VALUES
	(1, 1, 'arg0', 0, true, false),
	(1, 2, 'arg1', 1, true, false),
	(1, 3, 'compute_kernel_config', NULL, false, false),
	(2, 1, 'arg0', 0, true, false),
	(2, 2, 'arg1', 1, true, false),
	(2, 3, 'compute_kernel_config', NULL, false, false),
	(3, 1, 'arg0', 0, true, false),
	(3, 2, 'arg1', 1, true, false),
	(4, 1, 'arg0', 0, true, false),
	(4, 2, 'arg1', 1, true, false),
	(4, 3, 'bias', NULL, false, false),
	(4, 4, 'compute_kernel_config', NULL, false, false),
	(4, 5, 'dtype', NULL, false, false),
	(5, 1, 'activation', NULL, false, false),
	(5, 2, 'arg0', 0, true, false),
	(5, 3, 'arg1', 1, true, false),
	(5, 4, 'bias', NULL, true, false),
	(5, 5, 'core_grid', NULL, false, false),
	(6, 1, 'arg0', 0, true, false),
	(6, 2, 'arg1', 1, true, false),
	(6, 3, 'memory_config', NULL, false, false),
	(7, 1, 'arg0', 0, true, false),
	(7, 2, 'arg1', 1, true, false),
	(8, 1, 'arg0', 0, true, false),
	(8, 2, 'compute_kernel_config', NULL, false, false),
	(8, 3, 'epsilon', NULL, false, false),
	(8, 4, 'weight', NULL, true, false),
	(9, 1, 'arg0', 0, true, false),
	(9, 2, 'epsilon', NULL, false, false),
	(9, 3, 'weight', NULL, true, false),
	(10, 1, 'arg0', 0, false, true),
	(10, 2, 'dim', NULL, false, false),
	(11, 1, 'arg0', 0, true, false),
	(11, 2, 'arg1', 1, false, false),
	(12, 1, 'arg0', 0, true, false),
	(12, 2, 'padding', NULL, false, false),
	(12, 3, 'value', NULL, false, false),
	(13, 1, 'arg0', 0, true, false),
	(13, 2, 'cluster_axis', NULL, false, false),
	(13, 3, 'dim', NULL, false, false),
	(13, 4, 'memory_config', NULL, false, false),
	(13, 5, 'num_links', NULL, false, false),
	(13, 6, 'topology', NULL, false, false),
	(14, 1, 'arg0', 0, true, false),
	(14, 2, 'cluster_axis', NULL, false, false),
	(14, 3, 'dim', NULL, false, false),
	(14, 4, 'memory_config', NULL, false, false),
	(14, 5, 'num_links', NULL, false, false),
	(14, 6, 'topology', NULL, false, false);
INSERT INTO ttnn_ops.signature_layout VALUES
	(1, 1, 1, 'arg0', true, 1, 4, 'DataType.BFLOAT16', 'Layout.TILE', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, '[''PlacementReplicate'']', '{"distribution_shape":"[2]","mesh_device_shape":"[1, 2]","placement":"[''PlacementReplicate'']"}'),
	(1, 2, 2, 'arg1', true, 5, 8, 'DataType.BFLOAT8_B', 'Layout.TILE', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, '[''PlacementShard(-1)'']', '{"distribution_shape":"[2]","mesh_device_shape":"[1, 2]","placement":"[''PlacementShard(-1)'']"}'),
	(2, 1, 1, 'arg0', true, 1, 4, 'DataType.BFLOAT16', 'Layout.TILE', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, '[''PlacementShard(3)'', ''PlacementReplicate'']', '{"distribution_shape":"[2, 4]","mesh_device_shape":"[2, 4]","placement":"[''PlacementShard(3)'', ''PlacementReplicate'']"}'),
	(2, 2, 2, 'arg1', true, 5, 8, 'DataType.BFLOAT4_B', 'Layout.TILE', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, '[''PlacementShard(2)'', ''PlacementShard(3)'']', '{"distribution_shape":"[2, 4]","mesh_device_shape":"[2, 4]","placement":"[''PlacementShard(2)'', ''PlacementShard(3)'']"}'),
	(3, 1, 1, 'arg0', true, 1, 4, 'DataType.BFLOAT16', 'Layout.TILE', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.L1', NULL, NULL, NULL, '[''PlacementReplicate'']', '{"distribution_shape":"[1]","mesh_device_shape":"[1, 1]","placement":"[''PlacementReplicate'']"}'),
	(3, 2, 2, 'arg1', true, 5, 8, 'DataType.BFLOAT16', 'Layout.TILE', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.L1', NULL, NULL, NULL, '[''PlacementReplicate'']', '{"distribution_shape":"[1]","mesh_device_shape":"[1, 1]","placement":"[''PlacementReplicate'']"}'),
	(4, 1, 1, 'arg0', true, 1, 4, 'DataType.BFLOAT16', 'Layout.TILE', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, '[''PlacementReplicate'']', '{"distribution_shape":"[8]","mesh_device_shape":"[1, 8]","placement":"[''PlacementReplicate'']"}'),
	(4, 2, 2, 'arg1', true, 5, 8, 'DataType.BFLOAT8_B', 'Layout.TILE', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, '[''PlacementShard(-1)'']', '{"distribution_shape":"[8]","mesh_device_shape":"[1, 8]","placement":"[''PlacementShard(-1)'']"}'),
	(5, 1, 2, 'arg0', true, 1, 3, 'DataType.BFLOAT16', 'Layout.TILE', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, '[''PlacementReplicate'']', '{"distribution_shape":"[1]","mesh_device_shape":"[1, 1]","placement":"[''PlacementReplicate'']"}'),
	(5, 2, 3, 'arg1', true, 4, 5, 'DataType.BFLOAT8_B', 'Layout.TILE', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, '[''PlacementReplicate'']', '{"distribution_shape":"[1]","mesh_device_shape":"[1, 1]","placement":"[''PlacementReplicate'']"}'),
	(5, 3, 4, 'bias', true, 6, 7, 'DataType.BFLOAT16', 'Layout.TILE', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, '[''PlacementReplicate'']', '{"distribution_shape":"[1]","mesh_device_shape":"[1, 1]","placement":"[''PlacementReplicate'']"}'),
	(6, 1, 1, 'arg0', true, 1, 4, 'DataType.BFLOAT16', 'Layout.TILE', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, '[''PlacementShard(3)'']', '{"distribution_shape":"[2]","mesh_device_shape":"[1, 2]","placement":"[''PlacementShard(3)'']"}'),
	(6, 2, 2, 'arg1', true, 5, 8, 'DataType.BFLOAT16', 'Layout.TILE', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, '[''PlacementShard(3)'']', '{"distribution_shape":"[2]","mesh_device_shape":"[1, 2]","placement":"[''PlacementShard(3)'']"}'),
	(6, 3, 3, 'memory_config', false, NULL, NULL, NULL, NULL, NULL, 'TensorMemoryLayout.INTERLEAVED', 'BufferType.L1', NULL, NULL, NULL, NULL, NULL),
	(7, 1, 1, 'arg0', true, 1, 4, 'DataType.BFLOAT16', 'Layout.TILE', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, '[''PlacementShard(3)'']', '{"distribution_shape":"[8]","mesh_device_shape":"[1, 8]","placement":"[''PlacementShard(3)'']"}'),
	(7, 2, 2, 'arg1', true, 5, 8, 'DataType.BFLOAT16', 'Layout.TILE', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, '[''PlacementShard(3)'']', '{"distribution_shape":"[8]","mesh_device_shape":"[1, 8]","placement":"[''PlacementShard(3)'']"}'),
	(8, 1, 1, 'arg0', true, 1, 4, 'DataType.BFLOAT16', 'Layout.TILE', 'StorageType.DEVICE', 'TensorMemoryLayout.WIDTH_SHARDED', 'BufferType.L1', '{32,96}', '[{"end":{"x":7,"y":3},"start":{"x":0,"y":0}}]', 'ROW_MAJOR', '[''PlacementReplicate'']', '{"distribution_shape":"[2]","mesh_device_shape":"[1, 2]","placement":"[''PlacementReplicate'']"}'),
	(8, 2, 4, 'weight', true, 5, 8, 'DataType.BFLOAT16', 'Layout.ROW_MAJOR', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, '[''PlacementReplicate'']', '{"distribution_shape":"[2]","mesh_device_shape":"[1, 2]","placement":"[''PlacementReplicate'']"}'),
	(9, 1, 1, 'arg0', true, 1, 4, 'DataType.BFLOAT16', 'Layout.TILE', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, '[''PlacementReplicate'', ''PlacementReplicate'']', '{"distribution_shape":"[2, 4]","mesh_device_shape":"[2, 4]","placement":"[''PlacementReplicate'', ''PlacementReplicate'']"}'),
	(9, 2, 3, 'weight', true, 5, 8, 'DataType.BFLOAT16', 'Layout.ROW_MAJOR', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, '[''PlacementReplicate'', ''PlacementReplicate'']', '{"distribution_shape":"[2, 4]","mesh_device_shape":"[2, 4]","placement":"[''PlacementReplicate'', ''PlacementReplicate'']"}'),
	(10, 1, 1, 'arg0[0]', true, 1, 3, 'DataType.BFLOAT16', 'Layout.ROW_MAJOR', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, '[''PlacementReplicate'']', '{"distribution_shape":"[1]","mesh_device_shape":"[1, 1]","placement":"[''PlacementReplicate'']"}'),
	(10, 2, 1, 'arg0[1]', true, 4, 6, 'DataType.BFLOAT16', 'Layout.ROW_MAJOR', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, '[''PlacementReplicate'']', '{"distribution_shape":"[1]","mesh_device_shape":"[1, 1]","placement":"[''PlacementReplicate'']"}'),
	(11, 1, 1, 'arg0', true, 1, 4, 'DataType.BFLOAT16', 'Layout.TILE', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, '[''PlacementReplicate'']', '{"distribution_shape":"[2]","mesh_device_shape":"[1, 2]","placement":"[''PlacementReplicate'']"}'),
	(11, 2, 2, 'arg1', false, NULL, NULL, NULL, NULL, NULL, 'TensorMemoryLayout.WIDTH_SHARDED', 'BufferType.L1', '{32,96}', '[{"end":{"x":7,"y":3},"start":{"x":0,"y":0}}]', 'ROW_MAJOR', NULL, NULL),
	(12, 1, 1, 'arg0', true, 1, 4, 'DataType.BFLOAT16', 'Layout.TILE', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, '[''PlacementShard(3)'']', '{"distribution_shape":"[8]","mesh_device_shape":"[1, 8]","placement":"[''PlacementShard(3)'']"}'),
	(13, 1, 1, 'arg0', true, 1, 4, 'DataType.BFLOAT16', 'Layout.TILE', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, '[''PlacementShard(3)'']', '{"distribution_shape":"[8]","mesh_device_shape":"[1, 8]","placement":"[''PlacementShard(3)'']"}'),
	(13, 2, 4, 'memory_config', false, NULL, NULL, NULL, NULL, NULL, 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, NULL, NULL),
	(14, 1, 1, 'arg0', true, 1, 4, 'DataType.BFLOAT16', 'Layout.TILE', 'StorageType.DEVICE', 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, '[''PlacementReplicate'', ''PlacementShard(3)'']', '{"distribution_shape":"[2, 4]","mesh_device_shape":"[2, 4]","placement":"[''PlacementReplicate'', ''PlacementShard(3)'']"}'),
	(14, 2, 4, 'memory_config', false, NULL, NULL, NULL, NULL, NULL, 'TensorMemoryLayout.INTERLEAVED', 'BufferType.DRAM', NULL, NULL, NULL, NULL, NULL);
INSERT INTO ttnn_ops.stored_run VALUES
	(1, '6513270e-269e-4d37-b2a7-4de452e6b438', NULL, '2026-12-30 23:53:40.945821+00', '{"models":["models/demos/heron/demo/text_demo.py [HF_MODEL:example-labs/Heron-3B-Instruct]","models/demos/osprey/demo/text_demo.py [HF_MODEL:example-labs/Osprey-34B]","models/demos/wren_vit/demo/demo.py"],"operations_summary":{"ttnn.add":2,"ttnn.concat":1,"ttnn.experimental.all_gather_async":2,"ttnn.interleaved_to_sharded":1,"ttnn.linear":2,"ttnn.matmul":3,"ttnn.pad":1,"ttnn.rms_norm":2},"total_configurations":14,"unique_operations":8}'),
	(2, 'd23f0824-128b-4f33-8c5c-7fd0a6a3a450', NULL, '2026-12-30 23:53:40.945821+00', '{"models":["models/demos/heron/demo/text_demo.py [HF_MODEL:example-labs/Heron-3B-Instruct]","models/demos/osprey/demo/text_demo.py [HF_MODEL:example-labs/Osprey-34B]","models/demos/wren_vit/demo/demo.py"],"operations_summary":{"ttnn.add":2,"ttnn.concat":1,"ttnn.experimental.all_gather_async":2,"ttnn.interleaved_to_sharded":1,"ttnn.linear":2,"ttnn.matmul":3,"ttnn.pad":1,"ttnn.rms_norm":2},"total_configurations":14,"unique_operations":8}'),
	(3, '9531985d-5d9d-49f8-9818-e811892f902b', NULL, '2026-12-30 23:53:40.945821+00', '{"models":["models/demos/heron/demo/text_demo.py [HF_MODEL:example-labs/Heron-3B-Instruct]","models/demos/osprey/demo/text_demo.py [HF_MODEL:example-labs/Osprey-34B]","models/demos/wren_vit/demo/demo.py"],"operations_summary":{"ttnn.add":2,"ttnn.concat":1,"ttnn.experimental.all_gather_async":2,"ttnn.interleaved_to_sharded":1,"ttnn.linear":2,"ttnn.matmul":3,"ttnn.pad":1,"ttnn.rms_norm":2},"total_configurations":14,"unique_operations":8}'),
	(4, '36f675cc-81e7-4ef5-a8e2-5d940ed90475', NULL, '2026-12-30 23:53:40.945821+00', '{"models":["models/demos/heron/demo/text_demo.py [HF_MODEL:example-labs/Heron-3B-Instruct]","models/demos/osprey/demo/text_demo.py [HF_MODEL:example-labs/Osprey-34B]","models/demos/wren_vit/demo/demo.py"],"operations_summary":{"ttnn.add":2,"ttnn.concat":1,"ttnn.experimental.all_gather_async":2,"ttnn.interleaved_to_sharded":1,"ttnn.linear":2,"ttnn.matmul":3,"ttnn.pad":1,"ttnn.rms_norm":2},"total_configurations":14,"unique_operations":8}'),
	(5, '90c192cf-d3ac-44af-8f21-ddb66cad4a26', NULL, '2026-12-30 23:53:40.945821+00', '{"models":["models/demos/heron/demo/text_demo.py [HF_MODEL:example-labs/Heron-3B-Instruct]","models/demos/osprey/demo/text_demo.py [HF_MODEL:example-labs/Osprey-34B]","models/demos/wren_vit/demo/demo.py"],"operations_summary":{"ttnn.add":2,"ttnn.concat":1,"ttnn.experimental.all_gather_async":2,"ttnn.interleaved_to_sharded":1,"ttnn.linear":2,"ttnn.matmul":3,"ttnn.pad":1,"ttnn.rms_norm":2},"total_configurations":14,"unique_operations":8}'),
	(6, 'ae97ba94-d0ed-482f-8f6d-05584ef8aa38', NULL, '2026-12-30 23:53:40.945821+00', '{"models":["models/demos/heron/demo/text_demo.py [HF_MODEL:example-labs/Heron-3B-Instruct]","models/demos/osprey/demo/text_demo.py [HF_MODEL:example-labs/Osprey-34B]","models/demos/wren_vit/demo/demo.py"],"operations_summary":{"ttnn.add":2,"ttnn.concat":1,"ttnn.experimental.all_gather_async":2,"ttnn.interleaved_to_sharded":1,"ttnn.linear":2,"ttnn.matmul":3,"ttnn.pad":1,"ttnn.rms_norm":2},"total_configurations":14,"unique_operations":8}');
INSERT INTO ttnn_ops.sweep_attempt VALUES
	(1, 1, 1, true, 'passed', '2026-04-01 02:00:20+00', '2026-04-01 02:00:24+00', 41200, 'device_DEVICE FW DURATION [ns]', 'pass', 'n300-1', '4f2a9c1e', NULL, NULL, '0.99987', '{"device_DEVICE FW DURATION [ns]": 41200.0}'),
	(1, 2, 1, true, 'passed', '2026-04-01 02:00:25+00', '2026-04-01 02:00:29+00', 88400, 'device_DEVICE FW DURATION [ns]', 'pass', 'n300-1', '4f2a9c1e', NULL, NULL, '0.99987', '{"device_DEVICE FW DURATION [ns]": 88400.0}'),
	(1, 3, 1, true, 'passed', '2026-04-01 02:00:30+00', '2026-04-01 02:00:34+00', 120500, 'device_DEVICE FW DURATION [ns]', 'pass', 'n300-1', '4f2a9c1e', NULL, NULL, '0.99987', '{"device_DEVICE FW DURATION [ns]": 120500.0}'),
	(1, 4, 1, true, 'passed', '2026-04-01 02:00:35+00', '2026-04-01 02:00:39+00', 3050, 'device_DEVICE FW DURATION [ns]', 'pass', 'n300-1', '4f2a9c1e', NULL, NULL, '0.99987', '{"device_DEVICE FW DURATION [ns]": 3050.0}'),
	(1, 5, 1, true, 'passed', '2026-04-01 02:00:40+00', '2026-04-01 02:00:44+00', 5900, 'device_DEVICE FW DURATION [ns]', 'pass', 'n300-1', '4f2a9c1e', NULL, NULL, '0.99987', '{"device_DEVICE FW DURATION [ns]": 5900.0}'),
	(1, 6, 1, true, 'failed', '2026-04-01 02:00:45+00', '2026-04-01 02:00:49+00', NULL, NULL, 'fail_assert_exception', 'n300-1', '4f2a9c1e', 'TT_FATAL: Shard width 96 must be a multiple of the tile width', 'd3626d3732f4412e7c080f46b1f8183dbde3594b86bd922ff095f5e56b3ee171', 'TT_FATAL: Shard width 96 must be a multiple of the tile width', NULL),
	(1, 7, 1, true, 'passed', '2026-04-01 02:00:50+00', '2026-04-01 02:00:54+00', 14800, 'device_DEVICE FW DURATION [ns]', 'pass', 'n300-1', '4f2a9c1e', NULL, NULL, '0.99987', '{"device_DEVICE FW DURATION [ns]": 14800.0}'),
	(1, 8, 1, true, 'passed', '2026-04-01 02:00:55+00', '2026-04-01 02:00:59+00', 64000, 'device_DEVICE FW DURATION [ns]', 'pass', 'n300-1', '4f2a9c1e', NULL, NULL, '0.99987', '{"device_DEVICE FW DURATION [ns]": 64000.0}'),
	(1, 9, 1, true, 'skipped', '2026-04-01 02:01:00+00', '2026-04-01 02:01:04+00', NULL, NULL, 'skipped', 'n300-1', '4f2a9c1e', NULL, NULL, 'INVALID VECTOR: padding must be whole tiles', NULL),
	(1, 10, 1, true, 'passed', '2026-04-01 02:00:50+00', '2026-04-01 02:00:54+00', 9100, 'device_DEVICE FW DURATION [ns]', 'pass', 'p150-1', '4f2a9c1e', NULL, NULL, '0.99987', '{"device_DEVICE FW DURATION [ns]": 9100.0}'),
	(2, 10, 1, true, 'passed', '2026-04-02 02:00:50+00', '2026-04-02 02:00:54+00', 9150, 'device_DEVICE FW DURATION [ns]', 'pass', NULL, 'b7d03e58', NULL, NULL, '0.99987', '{"device_DEVICE FW DURATION [ns]": 9150.0}'),
	(2, 1, 1, true, 'passed', '2026-04-02 02:00:20+00', '2026-04-02 02:00:24+00', 40900, 'device_DEVICE FW DURATION [ns]', 'pass', 'n300-1', 'b7d03e58', NULL, NULL, '0.99987', '{"device_DEVICE FW DURATION [ns]": 40900.0}'),
	(2, 2, 1, true, 'passed', '2026-04-02 02:00:25+00', '2026-04-02 02:00:29+00', 112300, 'device_DEVICE FW DURATION [ns]', 'pass', 'n300-1', 'b7d03e58', NULL, NULL, '0.99987', '{"device_DEVICE FW DURATION [ns]": 112300.0}'),
	(2, 3, 1, true, 'failed', '2026-04-02 02:00:30+00', '2026-04-02 02:00:34+00', NULL, NULL, 'fail_l1_out_of_mem', 'n300-1', 'b7d03e58', 'Out of Memory: Not enough space to allocate 3670016 B L1 buffer across 8 banks', '08f83203b928c15212b38bb06c2ff7f392762945ed343f13553d45dbc0429fdb', 'Out of Memory: Not enough space to allocate 3670016 B L1 buffer across 8 banks', NULL),
	(2, 4, 1, true, 'passed', '2026-04-02 02:00:35+00', '2026-04-02 02:00:39+00', 3080, 'device_DEVICE FW DURATION [ns]', 'pass', 'n300-1', 'b7d03e58', NULL, NULL, '0.99987', '{"device_DEVICE FW DURATION [ns]": 3080.0}'),
	(2, 5, 1, true, 'passed', '2026-04-02 02:00:40+00', '2026-04-02 02:00:44+00', 5850, 'device_DEVICE FW DURATION [ns]', 'pass', 'n300-1', 'b7d03e58', NULL, NULL, '0.99987', '{"device_DEVICE FW DURATION [ns]": 5850.0}'),
	(2, 6, 1, true, 'passed', '2026-04-02 02:00:45+00', '2026-04-02 02:00:49+00', 7400, 'device_DEVICE FW DURATION [ns]', 'pass', 'n300-1', 'b7d03e58', NULL, NULL, '0.99987', '{"device_DEVICE FW DURATION [ns]": 7400.0}'),
	(2, 7, 1, true, 'passed', '2026-04-02 02:00:50+00', '2026-04-02 02:00:54+00', 14950, 'device_DEVICE FW DURATION [ns]', 'pass', 'n300-1', 'b7d03e58', NULL, NULL, '0.99987', '{"device_DEVICE FW DURATION [ns]": 14950.0}'),
	(2, 8, 1, true, 'passed', '2026-04-02 02:00:55+00', '2026-04-02 02:00:59+00', 65100, 'device_DEVICE FW DURATION [ns]', 'pass', 'n300-1', 'b7d03e58', NULL, NULL, '0.99987', '{"device_DEVICE FW DURATION [ns]": 65100.0}'),
	(2, 9, 1, true, 'skipped', '2026-04-02 02:01:00+00', '2026-04-02 02:01:04+00', NULL, NULL, 'skipped', 'n300-1', 'b7d03e58', NULL, NULL, 'INVALID VECTOR: padding must be whole tiles', NULL);
INSERT INTO ttnn_ops.sweep_plan OVERRIDING SYSTEM VALUE VALUES
	(1, '1003', NULL, '{1,2,3,4,5,6}', '2026-12-30 23:53:41.145291+00');
INSERT INTO ttnn_ops.sweep_run OVERRIDING SYSTEM VALUE VALUES
	(1, '1001', 'nightly', 'sweeps', DEFAULT, 'main', '4f2a9c1e', '{blackhole,wormhole_b0}', '2026-04-01 02:00:00+00', '2026-12-30 23:53:41.068047+00', 'nightly', false, true, false, 1),
	(2, '1002', 'nightly', 'sweeps', DEFAULT, 'main', 'b7d03e58', '{blackhole,wormhole_b0}', '2026-04-02 02:00:00+00', '2026-12-30 23:53:41.068047+00', 'nightly', false, true, false, 1);
INSERT INTO ttnn_ops.sweep_suite OVERRIDING SYSTEM VALUE VALUES
	(1, 'model_traced.matmul_model_traced', 'model_traced', 'wormhole_b0 (N300)', 'wormhole_b0'),
	(2, 'model_traced.linear_model_traced', 'model_traced', 'wormhole_b0 (N300)', 'wormhole_b0'),
	(3, 'model_traced.add_model_traced', 'model_traced', 'wormhole_b0 (N300)', 'wormhole_b0'),
	(4, 'model_traced.rms_norm_model_traced', 'model_traced', 'wormhole_b0 (N300)', 'wormhole_b0'),
	(5, 'model_traced.all_gather_async_model_traced', 'model_traced', 'wormhole_b0 (N300)', 'wormhole_b0'),
	(6, 'model_traced.pad_model_traced', 'model_traced', 'wormhole_b0 (N300)', 'wormhole_b0'),
	(7, 'model_traced.matmul_model_traced', 'model_traced', 'blackhole (P150b)', 'blackhole');
INSERT INTO ttnn_ops.sweep_test VALUES
	(1, 1, true, false, 'df9bf9a089bc02c7618fa1cef234b642e2e3a3b551b2bf29784ba1ef89dc3535'),
	(2, 1, true, false, '2db769f552f7904f24a447f625b51b1391898e240efc35c356651fbe766af9b1'),
	(3, 2, true, false, 'cddf2a4d3c6e3e5f79c5ad7565f262ee9edfe4ca06a8c29dd0b6b5dd98606fb7'),
	(4, 3, true, false, '2c961cfeb2926560f996d0b8a441f8e316b8acc990cf1b20fde9f39fabe9b31c'),
	(5, 3, true, false, '251ab255d0b3bf7aae1db5c8befaec214b76e33c1b15c2f1be8424f290e74084'),
	(6, 4, true, false, '9f750898800596e0bfb337b341953d402297d741b6d7b1412036466111dd67ba'),
	(7, 4, true, false, 'a93cad37c66d2fa423c2f4e7ba47c87dacf90764d97e968bb40143f2a76f8ccb'),
	(8, 5, true, false, '25b87e5defc5a0b1be6aa4d30788cf050c8ff2d63e49b6d38b4c3f6604b40ace'),
	(9, 6, true, false, '62a1dad42cc1064041f49cef151e67b3e90bf1ae5ef8627f337d084dada5320a'),
	(10, 7, true, false, 'e2e55b10452eaf1b3c7f774dfb9023874120f446f3193f06b5a2c1b71ef47541');
INSERT INTO ttnn_ops.ttnn_configuration VALUES
	(1, 1, 1, 1, 1, 'df9bf9a089bc02c7618fa1cef234b642e2e3a3b551b2bf29784ba1ef89dc3535', '{1,1,32,3072,1,1,3072,4096}', '{"arguments":{"arg0":{"layout":"Layout.TILE","memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT16","original_shape":[1,1,32,3072],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[2]","mesh_device_shape":"[1, 2]","placement":"[''PlacementReplicate'']"},"type":"ttnn.Tensor"},"arg1":{"layout":"Layout.TILE","memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT8_B","original_shape":[1,1,3072,4096],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[2]","mesh_device_shape":"[1, 2]","placement":"[''PlacementShard(-1)'']"},"type":"ttnn.Tensor"},"compute_kernel_config":{"dst_full_sync_en":false,"fp32_dest_acc_en":false,"math_approx_mode":"False","math_fidelity":"MathFidelity.HiFi2","packer_l1_acc":true,"throttle_level":"ThrottleLevel.NO_THROTTLE"}}}'),
	(2, 1, 2, 2, 2, '2db769f552f7904f24a447f625b51b1391898e240efc35c356651fbe766af9b1', '{1,1,32,3584,1,1,3584,5120}', '{"arguments":{"arg0":{"layout":"Layout.TILE","memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT16","original_shape":[1,1,32,3584],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[2, 4]","mesh_device_shape":"[2, 4]","placement":"[''PlacementShard(3)'', ''PlacementReplicate'']"},"type":"ttnn.Tensor"},"arg1":{"layout":"Layout.TILE","memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT4_B","original_shape":[1,1,3584,5120],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[2, 4]","mesh_device_shape":"[2, 4]","placement":"[''PlacementShard(2)'', ''PlacementShard(3)'']"},"type":"ttnn.Tensor"},"compute_kernel_config":{"dst_full_sync_en":false,"fp32_dest_acc_en":false,"math_approx_mode":"False","math_fidelity":"MathFidelity.LoFi","packer_l1_acc":true,"throttle_level":"ThrottleLevel.NO_THROTTLE"}}}'),
	(3, 1, 3, 3, 3, '2272b4ff9f9a04244078eb3bbf4a64c98e448b486313b0671ab73f6d345ec614', '{8,12,224,64,8,12,64,224}', '{"arguments":{"arg0":{"layout":"Layout.TILE","memory_config":{"buffer_type":"BufferType.L1","hash":14706689269824377,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT16","original_shape":[8,12,224,64],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[1]","mesh_device_shape":"[1, 1]","placement":"[''PlacementReplicate'']"},"type":"ttnn.Tensor"},"arg1":{"layout":"Layout.TILE","memory_config":{"buffer_type":"BufferType.L1","hash":14706689269824377,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT16","original_shape":[8,12,64,224],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[1]","mesh_device_shape":"[1, 1]","placement":"[''PlacementReplicate'']"},"type":"ttnn.Tensor"}}}'),
	(4, 2, 2, 4, 4, 'cddf2a4d3c6e3e5f79c5ad7565f262ee9edfe4ca06a8c29dd0b6b5dd98606fb7', '{1,1,32,7168,1,1,7168,1152}', '{"arguments":{"arg0":{"layout":"Layout.TILE","memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT16","original_shape":[1,1,32,7168],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[8]","mesh_device_shape":"[1, 8]","placement":"[''PlacementReplicate'']"},"type":"ttnn.Tensor"},"arg1":{"layout":"Layout.TILE","memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT8_B","original_shape":[1,1,7168,1152],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[8]","mesh_device_shape":"[1, 8]","placement":"[''PlacementShard(-1)'']"},"type":"ttnn.Tensor"},"bias":null,"compute_kernel_config":{"dst_full_sync_en":false,"fp32_dest_acc_en":false,"math_approx_mode":"False","math_fidelity":"MathFidelity.HiFi2","packer_l1_acc":true,"throttle_level":"ThrottleLevel.NO_THROTTLE"},"dtype":{"repr":"DataType.BFLOAT16","type":"DataType"}}}'),
	(5, 2, 3, 3, 5, '1677416cb2c3b989ac6f53e6477069b1c4596490bcc5ae4beca0e327543da923', '{8,224,768,768,3072,1,3072}', '{"arguments":{"activation":"gelu","arg0":{"layout":"Layout.TILE","memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT16","original_shape":[8,224,768],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[1]","mesh_device_shape":"[1, 1]","placement":"[''PlacementReplicate'']"},"type":"ttnn.Tensor"},"arg1":{"layout":"Layout.TILE","memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT8_B","original_shape":[768,3072],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[1]","mesh_device_shape":"[1, 1]","placement":"[''PlacementReplicate'']"},"type":"ttnn.Tensor"},"bias":{"layout":"Layout.TILE","memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT16","original_shape":[1,3072],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[1]","mesh_device_shape":"[1, 1]","placement":"[''PlacementReplicate'']"},"type":"ttnn.Tensor"},"core_grid":{"type":"CoreGrid","value":"ttnn.CoreGrid(x=12, y=8)"}}}'),
	(6, 3, 1, 1, 6, '2c961cfeb2926560f996d0b8a441f8e316b8acc990cf1b20fde9f39fabe9b31c', '{1,1,32,1536,1,1,32,1536}', '{"arguments":{"arg0":{"layout":"Layout.TILE","memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT16","original_shape":[1,1,32,1536],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[2]","mesh_device_shape":"[1, 2]","placement":"[''PlacementShard(3)'']"},"type":"ttnn.Tensor"},"arg1":{"layout":"Layout.TILE","memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT16","original_shape":[1,1,32,1536],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[2]","mesh_device_shape":"[1, 2]","placement":"[''PlacementShard(3)'']"},"type":"ttnn.Tensor"},"memory_config":{"buffer_type":"BufferType.L1","hash":14706689269824377,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null}}}'),
	(7, 3, 2, 4, 7, '251ab255d0b3bf7aae1db5c8befaec214b76e33c1b15c2f1be8424f290e74084', '{1,1,32,896,1,1,32,896}', '{"arguments":{"arg0":{"layout":"Layout.TILE","memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT16","original_shape":[1,1,32,896],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[8]","mesh_device_shape":"[1, 8]","placement":"[''PlacementShard(3)'']"},"type":"ttnn.Tensor"},"arg1":{"layout":"Layout.TILE","memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT16","original_shape":[1,1,32,896],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[8]","mesh_device_shape":"[1, 8]","placement":"[''PlacementShard(3)'']"},"type":"ttnn.Tensor"}}}'),
	(8, 4, 1, 1, 8, '9f750898800596e0bfb337b341953d402297d741b6d7b1412036466111dd67ba', '{1,1,32,3072,1,1,96,32}', '{"arguments":{"arg0":{"layout":"Layout.TILE","memory_config":{"buffer_type":"BufferType.L1","hash":5341648967371262496,"interleaved":false,"is_sharded":true,"memory_layout":"TensorMemoryLayout.WIDTH_SHARDED","shard_spec":{"grid":[{"end":{"x":7,"y":3},"start":{"x":0,"y":0}}],"orientation":"ROW_MAJOR","shape":[32,96]}},"original_dtype":"DataType.BFLOAT16","original_shape":[1,1,32,3072],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[2]","mesh_device_shape":"[1, 2]","placement":"[''PlacementReplicate'']"},"type":"ttnn.Tensor"},"compute_kernel_config":{"dst_full_sync_en":false,"fp32_dest_acc_en":true,"math_approx_mode":"False","math_fidelity":"MathFidelity.HiFi4","packer_l1_acc":true,"throttle_level":"ThrottleLevel.NO_THROTTLE"},"epsilon":1e-05,"weight":{"layout":"Layout.ROW_MAJOR","memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT16","original_shape":[1,1,96,32],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[2]","mesh_device_shape":"[1, 2]","placement":"[''PlacementReplicate'']"},"type":"ttnn.Tensor"}}}'),
	(9, 4, 2, 2, 9, 'a93cad37c66d2fa423c2f4e7ba47c87dacf90764d97e968bb40143f2a76f8ccb', '{1,1,32,7168,1,1,224,32}', '{"arguments":{"arg0":{"layout":"Layout.TILE","memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT16","original_shape":[1,1,32,7168],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[2, 4]","mesh_device_shape":"[2, 4]","placement":"[''PlacementReplicate'', ''PlacementReplicate'']"},"type":"ttnn.Tensor"},"epsilon":1e-06,"weight":{"layout":"Layout.ROW_MAJOR","memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT16","original_shape":[1,1,224,32],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[2, 4]","mesh_device_shape":"[2, 4]","placement":"[''PlacementReplicate'', ''PlacementReplicate'']"},"type":"ttnn.Tensor"}}}'),
	(10, 5, 3, 3, 10, '418ac8de8c2a0d69a3cd64fb75e199c52fb8ad8a6442efc1d67aae141ed8c2e7', '{8,1,768,8,196,768}', '{"arguments":{"arg0":[{"layout":"Layout.ROW_MAJOR","memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT16","original_shape":[8,1,768],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[1]","mesh_device_shape":"[1, 1]","placement":"[''PlacementReplicate'']"},"type":"ttnn.Tensor"},{"layout":"Layout.ROW_MAJOR","memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT16","original_shape":[8,196,768],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[1]","mesh_device_shape":"[1, 1]","placement":"[''PlacementReplicate'']"},"type":"ttnn.Tensor"}],"dim":1}}'),
	(11, 6, 1, 1, 11, '6aa6e961297eb8c99a28e69592e9f2f1594eaec446c069a1a41bdb2f373d19de', '{1,1,32,3072}', '{"arguments":{"arg0":{"layout":"Layout.TILE","memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT16","original_shape":[1,1,32,3072],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[2]","mesh_device_shape":"[1, 2]","placement":"[''PlacementReplicate'']"},"type":"ttnn.Tensor"},"arg1":{"buffer_type":"BufferType.L1","hash":5341648967371262496,"interleaved":false,"is_sharded":true,"memory_layout":"TensorMemoryLayout.WIDTH_SHARDED","shard_spec":{"grid":[{"end":{"x":7,"y":3},"start":{"x":0,"y":0}}],"orientation":"ROW_MAJOR","shape":[32,96]}}}}'),
	(12, 7, 2, 4, 12, '62a1dad42cc1064041f49cef151e67b3e90bf1ae5ef8627f337d084dada5320a', '{1,1,32,8000}', '{"arguments":{"arg0":{"layout":"Layout.TILE","memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT16","original_shape":[1,1,32,8000],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[8]","mesh_device_shape":"[1, 8]","placement":"[''PlacementShard(3)'']"},"type":"ttnn.Tensor"},"padding":[[0,0],[0,0],[0,0],[0,192]],"value":"-inf"}}'),
	(13, 8, 2, 4, 13, '25b87e5defc5a0b1be6aa4d30788cf050c8ff2d63e49b6d38b4c3f6604b40ace', '{1,1,32,896}', '{"arguments":{"arg0":{"layout":"Layout.TILE","memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT16","original_shape":[1,1,32,896],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[8]","mesh_device_shape":"[1, 8]","placement":"[''PlacementShard(3)'']"},"type":"ttnn.Tensor"},"cluster_axis":1,"dim":3,"memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"num_links":1,"topology":{"repr":"Topology.Ring","type":"Topology"}}}'),
	(14, 8, 2, 2, 14, 'f08a08e78960dd18fa1b746e5cac895f3f57c870e55e7fe1288f8de9a42d36a6', '{1,1,32,1792}', '{"arguments":{"arg0":{"layout":"Layout.TILE","memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"original_dtype":"DataType.BFLOAT16","original_shape":[1,1,32,1792],"storage_type":"StorageType.DEVICE","tensor_placement":{"distribution_shape":"[2, 4]","mesh_device_shape":"[2, 4]","placement":"[''PlacementReplicate'', ''PlacementShard(3)'']"},"type":"ttnn.Tensor"},"cluster_axis":1,"dim":3,"memory_config":{"buffer_type":"BufferType.DRAM","hash":65267604761565002,"interleaved":true,"is_sharded":false,"memory_layout":"TensorMemoryLayout.INTERLEAVED","shard_spec":null},"num_links":1,"topology":{"repr":"Topology.Linear","type":"Topology"}}}');
INSERT INTO ttnn_ops.ttnn_hardware OVERRIDING SYSTEM VALUE VALUES
	(1, 'Wormhole', 'n300', 1, DEFAULT),
	(2, 'Wormhole', 'n300', 4, DEFAULT),
	(3, 'Blackhole', 'p150b', 1, DEFAULT);
INSERT INTO ttnn_ops.ttnn_mesh_config OVERRIDING SYSTEM VALUE VALUES
	(1, '{1,2}', 2, '1x2'),
	(2, '{2,4}', 8, '2x4'),
	(3, '{1,1}', 1, '1x1'),
	(4, '{1,8}', 8, '1x8');
INSERT INTO ttnn_ops.ttnn_model OVERRIDING SYSTEM VALUE VALUES
	(1, 'models/demos/heron/demo/text_demo.py', 'example-labs/Heron-3B-Instruct', 'heron-3b-instruct', NULL, false),
	(2, 'models/demos/osprey/demo/text_demo.py', 'example-labs/Osprey-34B', 'osprey-34b', NULL, false),
	(3, 'models/demos/wren_vit/demo/demo.py', NULL, 'wren_vit', NULL, false);
INSERT INTO ttnn_ops.ttnn_operation OVERRIDING SYSTEM VALUE VALUES
	(1, 'ttnn.matmul', DEFAULT),
	(2, 'ttnn.linear', DEFAULT),
	(3, 'ttnn.add', DEFAULT),
	(4, 'ttnn.rms_norm', DEFAULT),
	(5, 'ttnn.concat', DEFAULT),
	(6, 'ttnn.interleaved_to_sharded', DEFAULT),
	(7, 'ttnn.pad', DEFAULT),
	(8, 'ttnn.experimental.all_gather_async', DEFAULT);
INSERT INTO ttnn_ops.ttops_migration VALUES
	(1, '001_traces', '2026-12-30 23:53:40.945821+00'),
	(2, '002_sweeps', '2026-12-30 23:53:40.945821+00'),
	(3, '003_attempts', '2026-12-30 23:53:40.945821+00'),
	(4, '004_hashes_and_machines', '2026-12-30 23:53:40.945821+00'),
	(5, '005_verdicts', '2026-12-30 23:53:40.945821+00'),
	(6, '006_plans', '2026-12-30 23:53:40.945821+00');
INSERT INTO ttnn_ops.ttops_state VALUES
	(true, 'G5', 6);
SELECT pg_catalog.setval('ttnn_ops.execution_spelling_spelling_id_seq', 6, true);
SELECT pg_catalog.setval('ttnn_ops.history_checkpoint_checkpoint_id_seq', 1, false);
SELECT pg_catalog.setval('ttnn_ops.run_source_run_source_id_seq', 6, true);
SELECT pg_catalog.setval('ttnn_ops.signature_signature_id_seq', 14, true);
SELECT pg_catalog.setval('ttnn_ops.sweep_plan_plan_id_seq', 1, true);
SELECT pg_catalog.setval('ttnn_ops.sweep_run_run_id_seq', 2, true);
SELECT pg_catalog.setval('ttnn_ops.sweep_suite_suite_id_seq', 7, true);
SELECT pg_catalog.setval('ttnn_ops.ttnn_hardware_ttnn_hardware_id_seq', 3, true);
SELECT pg_catalog.setval('ttnn_ops.ttnn_mesh_config_ttnn_mesh_config_id_seq', 4, true);
SELECT pg_catalog.setval('ttnn_ops.ttnn_model_ttnn_model_id_seq', 3, true);
SELECT pg_catalog.setval('ttnn_ops.ttnn_operation_ttnn_operation_id_seq', 8, true);
ALTER TABLE ONLY ttnn_ops.execution
    ADD CONSTRAINT execution_pkey PRIMARY KEY (configuration_id, run_source_id, machine_number);
ALTER TABLE ONLY ttnn_ops.execution_spelling
    ADD CONSTRAINT execution_spelling_digest_key UNIQUE (digest);
ALTER TABLE ONLY ttnn_ops.execution_spelling
    ADD CONSTRAINT execution_spelling_pkey PRIMARY KEY (spelling_id);
ALTER TABLE ONLY ttnn_ops.finding_acceptance
    ADD CONSTRAINT finding_acceptance_pkey PRIMARY KEY (finding_id);
ALTER TABLE ONLY ttnn_ops.history_checkpoint
    ADD CONSTRAINT history_checkpoint_pkey PRIMARY KEY (checkpoint_id);
ALTER TABLE ONLY ttnn_ops.history_piece
    ADD CONSTRAINT history_piece_pkey PRIMARY KEY (checkpoint_id, piece);
ALTER TABLE ONLY ttnn_ops.plan_shard
    ADD CONSTRAINT plan_shard_pkey PRIMARY KEY (plan_id, shard_name);
ALTER TABLE ONLY ttnn_ops.previous_hash
    ADD CONSTRAINT previous_hash_pkey PRIMARY KEY (configuration_id, hash);
ALTER TABLE ONLY ttnn_ops.run_source
    ADD CONSTRAINT run_source_pkey PRIMARY KEY (run_source_id);
ALTER TABLE ONLY ttnn_ops.run_source
    ADD CONSTRAINT run_source_trace_run_id_digest_key UNIQUE (trace_run_id, digest);
ALTER TABLE ONLY ttnn_ops.signature_argument
    ADD CONSTRAINT signature_argument_pkey PRIMARY KEY (signature_id, ordinal);
ALTER TABLE ONLY ttnn_ops.signature
    ADD CONSTRAINT signature_digest_key UNIQUE (digest);
ALTER TABLE ONLY ttnn_ops.signature_layout
    ADD CONSTRAINT signature_layout_pkey PRIMARY KEY (signature_id, ordinal);
ALTER TABLE ONLY ttnn_ops.signature
    ADD CONSTRAINT signature_pkey PRIMARY KEY (signature_id);
ALTER TABLE ONLY ttnn_ops.stored_run
    ADD CONSTRAINT stored_run_pkey PRIMARY KEY (trace_run_id);
ALTER TABLE ONLY ttnn_ops.stored_run
    ADD CONSTRAINT stored_run_trace_uid_key UNIQUE (trace_uid);
ALTER TABLE ONLY ttnn_ops.sweep_attempt
    ADD CONSTRAINT sweep_attempt_pkey PRIMARY KEY (run_id, test_id, attempt) DEFERRABLE;
ALTER TABLE ONLY ttnn_ops.sweep_plan
    ADD CONSTRAINT sweep_plan_array_excl EXCLUDE USING hash ((ARRAY[pipeline_id, run_contents]) WITH =);
ALTER TABLE ONLY ttnn_ops.sweep_plan
    ADD CONSTRAINT sweep_plan_pkey PRIMARY KEY (plan_id);
ALTER TABLE ONLY ttnn_ops.sweep_run
    ADD CONSTRAINT sweep_run_pipeline_id_run_contents_is_replay_key UNIQUE (pipeline_id, run_contents, is_replay);
ALTER TABLE ONLY ttnn_ops.sweep_run
    ADD CONSTRAINT sweep_run_pkey PRIMARY KEY (run_id);
ALTER TABLE ONLY ttnn_ops.sweep_suite
    ADD CONSTRAINT sweep_suite_array_excl EXCLUDE USING hash ((ARRAY[full_test_name, suite, card_type, runner_card]) WITH =);
ALTER TABLE ONLY ttnn_ops.sweep_suite
    ADD CONSTRAINT sweep_suite_pkey PRIMARY KEY (suite_id);
ALTER TABLE ONLY ttnn_ops.sweep_test
    ADD CONSTRAINT sweep_test_pkey PRIMARY KEY (test_id);
ALTER TABLE ONLY ttnn_ops.ttnn_configuration
    ADD CONSTRAINT ttnn_configuration_config_hash_key UNIQUE (config_hash);
ALTER TABLE ONLY ttnn_ops.ttnn_configuration
    ADD CONSTRAINT ttnn_configuration_pkey PRIMARY KEY (ttnn_configuration_id);
ALTER TABLE ONLY ttnn_ops.ttnn_hardware
    ADD CONSTRAINT ttnn_hardware_pkey PRIMARY KEY (ttnn_hardware_id);
ALTER TABLE ONLY ttnn_ops.ttnn_mesh_config
    ADD CONSTRAINT ttnn_mesh_config_mesh_name_key UNIQUE (mesh_name);
ALTER TABLE ONLY ttnn_ops.ttnn_mesh_config
    ADD CONSTRAINT ttnn_mesh_config_pkey PRIMARY KEY (ttnn_mesh_config_id);
ALTER TABLE ONLY ttnn_ops.ttnn_model
    ADD CONSTRAINT ttnn_model_model_name_key UNIQUE (model_name) DEFERRABLE;
ALTER TABLE ONLY ttnn_ops.ttnn_model
    ADD CONSTRAINT ttnn_model_pkey PRIMARY KEY (ttnn_model_id);
ALTER TABLE ONLY ttnn_ops.ttnn_operation
    ADD CONSTRAINT ttnn_operation_operation_name_key UNIQUE (operation_name);
ALTER TABLE ONLY ttnn_ops.ttnn_operation
    ADD CONSTRAINT ttnn_operation_pkey PRIMARY KEY (ttnn_operation_id);
ALTER TABLE ONLY ttnn_ops.ttops_migration
    ADD CONSTRAINT ttops_migration_pkey PRIMARY KEY (version);
ALTER TABLE ONLY ttnn_ops.ttops_state
    ADD CONSTRAINT ttops_state_pkey PRIMARY KEY (singleton);
CREATE INDEX execution_run_source_id_idx ON ttnn_ops.execution USING btree (run_source_id);
CREATE INDEX previous_hash_hash_idx ON ttnn_ops.previous_hash USING btree (hash);
CREATE INDEX run_source_model_id_idx ON ttnn_ops.run_source USING btree (model_id);
CREATE INDEX sweep_test_vector_hash_idx ON ttnn_ops.sweep_test USING hash (vector_hash);
CREATE INDEX ttnn_configuration_operation_id_config_hash_idx ON ttnn_ops.ttnn_configuration USING btree (operation_id, config_hash);
CREATE UNIQUE INDEX ttnn_hardware_key ON ttnn_ops.ttnn_hardware USING btree ((ARRAY[board_type, device_series, (card_count)::text]));
CREATE UNIQUE INDEX ttnn_model_source_key ON ttnn_ops.ttnn_model USING btree ((ARRAY[source_file, hf_model_identifier]));
CREATE TRIGGER cascade_to_results BEFORE DELETE ON ttnn_ops.sweep_run FOR EACH ROW EXECUTE FUNCTION ttnn_ops.delete_results_of_run();
CREATE TRIGGER execution_configuration_id_delete AFTER DELETE ON ttnn_ops.ttnn_configuration REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('execution', 'configuration_id', 'ttnn_configuration', 'ttnn_configuration_id');
CREATE TRIGGER execution_configuration_id_insert AFTER INSERT ON ttnn_ops.execution REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('execution', 'configuration_id', 'ttnn_configuration', 'ttnn_configuration_id');
CREATE TRIGGER execution_configuration_id_truncate AFTER TRUNCATE ON ttnn_ops.ttnn_configuration FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('execution', 'configuration_id', 'ttnn_configuration', 'ttnn_configuration_id');
CREATE TRIGGER execution_configuration_id_update AFTER UPDATE ON ttnn_ops.execution REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('execution', 'configuration_id', 'ttnn_configuration', 'ttnn_configuration_id');
CREATE TRIGGER execution_configuration_id_update AFTER UPDATE ON ttnn_ops.ttnn_configuration REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('execution', 'configuration_id', 'ttnn_configuration', 'ttnn_configuration_id');
CREATE TRIGGER execution_run_source_id_delete AFTER DELETE ON ttnn_ops.run_source REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('execution', 'run_source_id', 'run_source', 'run_source_id');
CREATE TRIGGER execution_run_source_id_insert AFTER INSERT ON ttnn_ops.execution REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('execution', 'run_source_id', 'run_source', 'run_source_id');
CREATE TRIGGER execution_run_source_id_truncate AFTER TRUNCATE ON ttnn_ops.run_source FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('execution', 'run_source_id', 'run_source', 'run_source_id');
CREATE TRIGGER execution_run_source_id_update AFTER UPDATE ON ttnn_ops.execution REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('execution', 'run_source_id', 'run_source', 'run_source_id');
CREATE TRIGGER execution_run_source_id_update AFTER UPDATE ON ttnn_ops.run_source REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('execution', 'run_source_id', 'run_source', 'run_source_id');
CREATE TRIGGER execution_spelling_id_delete AFTER DELETE ON ttnn_ops.execution_spelling REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('execution', 'spelling_id', 'execution_spelling', 'spelling_id');
CREATE TRIGGER execution_spelling_id_insert AFTER INSERT ON ttnn_ops.execution REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('execution', 'spelling_id', 'execution_spelling', 'spelling_id');
CREATE TRIGGER execution_spelling_id_truncate AFTER TRUNCATE ON ttnn_ops.execution_spelling FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('execution', 'spelling_id', 'execution_spelling', 'spelling_id');
CREATE TRIGGER execution_spelling_id_update AFTER UPDATE ON ttnn_ops.execution REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('execution', 'spelling_id', 'execution_spelling', 'spelling_id');
CREATE TRIGGER execution_spelling_id_update AFTER UPDATE ON ttnn_ops.execution_spelling REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('execution', 'spelling_id', 'execution_spelling', 'spelling_id');
CREATE TRIGGER note_lost_traces AFTER DELETE ON ttnn_ops.previous_hash REFERENCING OLD TABLE AS deleted FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.note_lost_traces('hash');
CREATE TRIGGER note_lost_traces AFTER DELETE ON ttnn_ops.ttnn_configuration REFERENCING OLD TABLE AS deleted FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.note_lost_traces('config_hash');
CREATE TRIGGER previous_hash_configuration_id_delete AFTER DELETE ON ttnn_ops.ttnn_configuration REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('previous_hash', 'configuration_id', 'ttnn_configuration', 'ttnn_configuration_id');
CREATE TRIGGER previous_hash_configuration_id_insert AFTER INSERT ON ttnn_ops.previous_hash REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('previous_hash', 'configuration_id', 'ttnn_configuration', 'ttnn_configuration_id');
CREATE TRIGGER previous_hash_configuration_id_truncate AFTER TRUNCATE ON ttnn_ops.ttnn_configuration FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('previous_hash', 'configuration_id', 'ttnn_configuration', 'ttnn_configuration_id');
CREATE TRIGGER previous_hash_configuration_id_update AFTER UPDATE ON ttnn_ops.previous_hash REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('previous_hash', 'configuration_id', 'ttnn_configuration', 'ttnn_configuration_id');
CREATE TRIGGER previous_hash_configuration_id_update AFTER UPDATE ON ttnn_ops.ttnn_configuration REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('previous_hash', 'configuration_id', 'ttnn_configuration', 'ttnn_configuration_id');
CREATE TRIGGER sweep_attempt_run_id_delete AFTER DELETE ON ttnn_ops.sweep_run REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('sweep_attempt', 'run_id', 'sweep_run', 'run_id');
CREATE TRIGGER sweep_attempt_run_id_insert AFTER INSERT ON ttnn_ops.sweep_attempt REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('sweep_attempt', 'run_id', 'sweep_run', 'run_id');
CREATE TRIGGER sweep_attempt_run_id_truncate AFTER TRUNCATE ON ttnn_ops.sweep_run FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('sweep_attempt', 'run_id', 'sweep_run', 'run_id');
CREATE TRIGGER sweep_attempt_run_id_update AFTER UPDATE ON ttnn_ops.sweep_attempt REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('sweep_attempt', 'run_id', 'sweep_run', 'run_id');
CREATE TRIGGER sweep_attempt_run_id_update AFTER UPDATE ON ttnn_ops.sweep_run REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('sweep_attempt', 'run_id', 'sweep_run', 'run_id');
CREATE TRIGGER sweep_attempt_test_id_delete AFTER DELETE ON ttnn_ops.sweep_test REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('sweep_attempt', 'test_id', 'sweep_test', 'test_id');
CREATE TRIGGER sweep_attempt_test_id_insert AFTER INSERT ON ttnn_ops.sweep_attempt REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('sweep_attempt', 'test_id', 'sweep_test', 'test_id');
CREATE TRIGGER sweep_attempt_test_id_truncate AFTER TRUNCATE ON ttnn_ops.sweep_test FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('sweep_attempt', 'test_id', 'sweep_test', 'test_id');
CREATE TRIGGER sweep_attempt_test_id_update AFTER UPDATE ON ttnn_ops.sweep_attempt REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('sweep_attempt', 'test_id', 'sweep_test', 'test_id');
CREATE TRIGGER sweep_attempt_test_id_update AFTER UPDATE ON ttnn_ops.sweep_test REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('sweep_attempt', 'test_id', 'sweep_test', 'test_id');
CREATE TRIGGER sweep_test_suite_id_delete AFTER DELETE ON ttnn_ops.sweep_suite REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('sweep_test', 'suite_id', 'sweep_suite', 'suite_id');
CREATE TRIGGER sweep_test_suite_id_insert AFTER INSERT ON ttnn_ops.sweep_test REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('sweep_test', 'suite_id', 'sweep_suite', 'suite_id');
CREATE TRIGGER sweep_test_suite_id_truncate AFTER TRUNCATE ON ttnn_ops.sweep_suite FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('sweep_test', 'suite_id', 'sweep_suite', 'suite_id');
CREATE TRIGGER sweep_test_suite_id_update AFTER UPDATE ON ttnn_ops.sweep_suite REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('sweep_test', 'suite_id', 'sweep_suite', 'suite_id');
CREATE TRIGGER sweep_test_suite_id_update AFTER UPDATE ON ttnn_ops.sweep_test REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('sweep_test', 'suite_id', 'sweep_suite', 'suite_id');
CREATE TRIGGER ttnn_configuration_hardware_id_delete AFTER DELETE ON ttnn_ops.ttnn_hardware REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('ttnn_configuration', 'hardware_id', 'ttnn_hardware', 'ttnn_hardware_id');
CREATE TRIGGER ttnn_configuration_hardware_id_insert AFTER INSERT ON ttnn_ops.ttnn_configuration REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('ttnn_configuration', 'hardware_id', 'ttnn_hardware', 'ttnn_hardware_id');
CREATE TRIGGER ttnn_configuration_hardware_id_truncate AFTER TRUNCATE ON ttnn_ops.ttnn_hardware FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('ttnn_configuration', 'hardware_id', 'ttnn_hardware', 'ttnn_hardware_id');
CREATE TRIGGER ttnn_configuration_hardware_id_update AFTER UPDATE ON ttnn_ops.ttnn_configuration REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('ttnn_configuration', 'hardware_id', 'ttnn_hardware', 'ttnn_hardware_id');
CREATE TRIGGER ttnn_configuration_hardware_id_update AFTER UPDATE ON ttnn_ops.ttnn_hardware REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('ttnn_configuration', 'hardware_id', 'ttnn_hardware', 'ttnn_hardware_id');
CREATE TRIGGER ttnn_configuration_mesh_config_id_delete AFTER DELETE ON ttnn_ops.ttnn_mesh_config REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('ttnn_configuration', 'mesh_config_id', 'ttnn_mesh_config', 'ttnn_mesh_config_id');
CREATE TRIGGER ttnn_configuration_mesh_config_id_insert AFTER INSERT ON ttnn_ops.ttnn_configuration REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('ttnn_configuration', 'mesh_config_id', 'ttnn_mesh_config', 'ttnn_mesh_config_id');
CREATE TRIGGER ttnn_configuration_mesh_config_id_truncate AFTER TRUNCATE ON ttnn_ops.ttnn_mesh_config FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('ttnn_configuration', 'mesh_config_id', 'ttnn_mesh_config', 'ttnn_mesh_config_id');
CREATE TRIGGER ttnn_configuration_mesh_config_id_update AFTER UPDATE ON ttnn_ops.ttnn_configuration REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('ttnn_configuration', 'mesh_config_id', 'ttnn_mesh_config', 'ttnn_mesh_config_id');
CREATE TRIGGER ttnn_configuration_mesh_config_id_update AFTER UPDATE ON ttnn_ops.ttnn_mesh_config REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('ttnn_configuration', 'mesh_config_id', 'ttnn_mesh_config', 'ttnn_mesh_config_id');
CREATE TRIGGER ttnn_configuration_operation_id_delete AFTER DELETE ON ttnn_ops.ttnn_operation REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('ttnn_configuration', 'operation_id', 'ttnn_operation', 'ttnn_operation_id');
CREATE TRIGGER ttnn_configuration_operation_id_insert AFTER INSERT ON ttnn_ops.ttnn_configuration REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('ttnn_configuration', 'operation_id', 'ttnn_operation', 'ttnn_operation_id');
CREATE TRIGGER ttnn_configuration_operation_id_truncate AFTER TRUNCATE ON ttnn_ops.ttnn_operation FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('ttnn_configuration', 'operation_id', 'ttnn_operation', 'ttnn_operation_id');
CREATE TRIGGER ttnn_configuration_operation_id_update AFTER UPDATE ON ttnn_ops.ttnn_configuration REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('ttnn_configuration', 'operation_id', 'ttnn_operation', 'ttnn_operation_id');
CREATE TRIGGER ttnn_configuration_operation_id_update AFTER UPDATE ON ttnn_ops.ttnn_operation REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('ttnn_configuration', 'operation_id', 'ttnn_operation', 'ttnn_operation_id');
CREATE TRIGGER ttnn_configuration_signature_id_delete AFTER DELETE ON ttnn_ops.signature REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('ttnn_configuration', 'signature_id', 'signature', 'signature_id');
CREATE TRIGGER ttnn_configuration_signature_id_insert AFTER INSERT ON ttnn_ops.ttnn_configuration REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('ttnn_configuration', 'signature_id', 'signature', 'signature_id');
CREATE TRIGGER ttnn_configuration_signature_id_truncate AFTER TRUNCATE ON ttnn_ops.signature FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('ttnn_configuration', 'signature_id', 'signature', 'signature_id');
CREATE TRIGGER ttnn_configuration_signature_id_update AFTER UPDATE ON ttnn_ops.signature REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('ttnn_configuration', 'signature_id', 'signature', 'signature_id');
CREATE TRIGGER ttnn_configuration_signature_id_update AFTER UPDATE ON ttnn_ops.ttnn_configuration REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ttnn_ops.check_reference('ttnn_configuration', 'signature_id', 'signature', 'signature_id');
ALTER TABLE ONLY ttnn_ops.history_piece
    ADD CONSTRAINT history_piece_checkpoint_id_fkey FOREIGN KEY (checkpoint_id) REFERENCES ttnn_ops.history_checkpoint(checkpoint_id) ON DELETE CASCADE;
ALTER TABLE ONLY ttnn_ops.plan_shard
    ADD CONSTRAINT plan_shard_plan_id_fkey FOREIGN KEY (plan_id) REFERENCES ttnn_ops.sweep_plan(plan_id) ON DELETE CASCADE;
ALTER TABLE ONLY ttnn_ops.run_source
    ADD CONSTRAINT run_source_model_id_fkey FOREIGN KEY (model_id) REFERENCES ttnn_ops.ttnn_model(ttnn_model_id);
ALTER TABLE ONLY ttnn_ops.run_source
    ADD CONSTRAINT run_source_trace_run_id_fkey FOREIGN KEY (trace_run_id) REFERENCES ttnn_ops.stored_run(trace_run_id);
ALTER TABLE ONLY ttnn_ops.signature_argument
    ADD CONSTRAINT signature_argument_signature_id_fkey FOREIGN KEY (signature_id) REFERENCES ttnn_ops.signature(signature_id) ON DELETE CASCADE;
ALTER TABLE ONLY ttnn_ops.signature_layout
    ADD CONSTRAINT signature_layout_signature_id_fkey FOREIGN KEY (signature_id) REFERENCES ttnn_ops.signature(signature_id) ON DELETE CASCADE;
