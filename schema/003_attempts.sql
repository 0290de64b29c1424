-- Every attempt at a test is kept. What is the same on every night is stored once, in sweep_suite and sweep_test.

ALTER TABLE sweep_run
    ADD workflow        text,                          -- which tells apart the runs that share a run number
    ADD is_named        boolean NOT NULL DEFAULT true, -- else run_contents is a stand-in, until a shard brings a name
    ADD has_run_object  boolean NOT NULL DEFAULT true, -- else only arrays of records say when it ran
    ADD is_pull_request boolean NOT NULL DEFAULT false;

-- A module's suite on one kind of runner. A null is a label that its files did not give, and is taken to match any.
CREATE TABLE sweep_suite (
    suite_id       integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    full_test_name text COLLATE "C" NOT NULL,
    suite          text COLLATE "C",
    card_type      text COLLATE "C", -- the record's: the runner, or in older files the machine that was traced
    runner_card    text COLLATE "C", -- the run object's: the runner's architecture
    -- Unlike UNIQUE, this takes nulls as equal, and labels of any length.
    EXCLUDE USING hash ((ARRAY[full_test_name, suite, card_type, runner_card]) WITH =)
);

CREATE TABLE sweep_test (
    test_id     integer PRIMARY KEY, -- given by the loader, so that COPY needs no answer
    suite_id    integer NOT NULL,
    has_hash    boolean NOT NULL,
    lost_trace  boolean NOT NULL DEFAULT false, -- the hash was a configuration's, and was deleted with its trace
    vector_hash text COLLATE "C" NOT NULL       -- the input_hash; without one, a digest of the test's parameters
);

CREATE TYPE duration_metric AS ENUM ( -- the best first
    'device_DEVICE FW DURATION [ns]', 'device_DEVICE FW DURATION [ns]_cached',
    'device_DEVICE KERNEL DURATION [ns]', 'device_DEVICE KERNEL DURATION [ns]_cached',
    'e2e_perf_ms', 'e2e_perf_cached_ms');

CREATE TABLE sweep_attempt (
    run_id          integer NOT NULL,
    test_id         integer NOT NULL,
    attempt         smallint NOT NULL, -- from 1, in order of time
    is_last         boolean NOT NULL,
    outcome         sweep_outcome NOT NULL,
    started_at      timestamptz,
    finished_at     timestamptz,
    duration        double precision, -- the best of its metrics, kept apart so that comparing seldom needs the jsonb
    duration_metric duration_metric,
    status          text,
    host            text,
    git_sha         text,
    error_message   text,
    error_hash      text,
    message         text,
    metrics         jsonb
);


-- The stored results become first attempts, in no known suite. A digest is the same in either case, as in sweep/.

INSERT INTO sweep_suite (full_test_name, card_type, runner_card)
SELECT DISTINCT full_test_name, nullif(card_type, 'n/a'), nullif(runner_card, '') FROM sweep_result;

CREATE VIEW suite_result AS
SELECT s.suite_id, r.*, CASE WHEN vector_hash ~ '^[0-9a-fA-F]{32,}$' THEN lower(vector_hash) ELSE vector_hash END AS folded
FROM sweep_result r
JOIN sweep_suite s ON (s.full_test_name, coalesce(s.card_type, 'n/a'), coalesce(s.runner_card, ''))
                    = (r.full_test_name, r.card_type, r.runner_card);

INSERT INTO sweep_test (test_id, suite_id, has_hash, vector_hash)
SELECT row_number() OVER (), * FROM (SELECT DISTINCT suite_id, has_hash, folded FROM suite_result) AS tests;

INSERT INTO sweep_attempt (run_id, test_id, attempt, is_last, outcome, finished_at, duration, duration_metric, status,
                           git_sha, error_message, error_hash, metrics)
SELECT run_id, test_id, row_number() OVER spellings, lead(true) OVER spellings IS NULL, outcome, finished_at, duration,
       duration_metric::duration_metric, status, git_sha, error_message, error_hash, metrics
FROM suite_result r JOIN sweep_test t ON (t.suite_id, t.has_hash, t.vector_hash) = (r.suite_id, r.has_hash, r.folded)
WINDOW spellings AS (PARTITION BY run_id, test_id ORDER BY finished_at NULLS FIRST, r.vector_hash)
ORDER BY run_id, test_id;

DROP VIEW suite_result;


-- Keys and references

-- The run comes first, so that a load only appends; a test's history is one probe for each run. It is deferrable so that
-- one UPDATE can renumber attempts.
ALTER TABLE sweep_attempt ADD PRIMARY KEY (run_id, test_id, attempt) DEFERRABLE;
-- Only equality is asked of it, and a hash index need not hold the 64 digits.
CREATE INDEX ON sweep_test USING hash (vector_hash);

DROP TRIGGER sweep_result_run_id_update ON sweep_run;
DROP TRIGGER sweep_result_run_id_delete ON sweep_run;
DROP TRIGGER sweep_result_run_id_truncate ON sweep_run;
CALL add_reference('sweep_test', 'suite_id', 'sweep_suite', 'suite_id');
CALL add_reference('sweep_attempt', 'run_id', 'sweep_run', 'run_id');
CALL add_reference('sweep_attempt', 'test_id', 'sweep_test', 'test_id');

CREATE OR REPLACE FUNCTION delete_results_of_run() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('DELETE FROM %I.sweep_attempt WHERE run_id = $1', TG_TABLE_SCHEMA) USING OLD.run_id;
    RETURN OLD;
END $$;

-- Its argument is the column of the deleted rows that holds the hash.
CREATE FUNCTION note_lost_traces() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('UPDATE %I.sweep_test SET lost_trace = true WHERE vector_hash IN (SELECT %I FROM deleted)',
                   TG_TABLE_SCHEMA, TG_ARGV[0]);
    RETURN NULL;
END $$;
CREATE TRIGGER note_lost_traces AFTER DELETE ON ttnn_configuration REFERENCING OLD TABLE AS deleted
    FOR EACH STATEMENT EXECUTE FUNCTION note_lost_traces('config_hash');
CREATE TRIGGER note_lost_traces AFTER DELETE ON previous_hash REFERENCING OLD TABLE AS deleted
    FOR EACH STATEMENT EXECUTE FUNCTION note_lost_traces('hash');


-- Views

-- The chip that a board, a series or a runner's label stands for, if it tells.
CREATE FUNCTION architecture_of(label text) RETURNS text IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN label ~* 'wormhole|\m(n150|n300|wh)\M' THEN 'wormhole'
            WHEN label ~* 'blackhole|\m(p[13][05]0[a-z]?|bh)\M' THEN 'blackhole'
            WHEN label ~* 'grayskull' THEN 'grayskull' END;

-- Null unless the metric is a number above zero. The bounds keep any ratio of two finite, as in sweep/results/.
CREATE FUNCTION duration_in(metrics jsonb, metric duration_metric) RETURNS double precision STABLE PARALLEL SAFE
RETURN jsonb_path_query_first(metrics -> metric::text, 'strict $.double() ? (@ > 1e-30 && @ < 1e30)', silent => true)::double precision;

DROP VIEW sweep_run_order;
CREATE VIEW sweep_run_order AS
SELECT *, nullif(git_branch, 'HEAD') AS branch, -- the first release stored a detached checkout's HEAD
       -- Whose history it is. A pull request may come from a fork's main, and no branch has a space in its name.
       nullif(git_branch, 'HEAD') || CASE WHEN is_pull_request THEN ' (pull request)' ELSE '' END AS line,
       row_number() OVER (ORDER BY started_at, length(pipeline_id), pipeline_id, run_id) AS position
FROM sweep_run;

CREATE VIEW resolved_test AS
SELECT t.*, s.full_test_name, s.suite, s.card_type, s.runner_card,
       CASE WHEN t.has_hash THEN t.vector_hash END AS reported_hash,
       coalesce(s.card_type, s.runner_card, 'n/a') AS card,
       coalesce(c.ttnn_configuration_id, p.configuration_id) AS configuration_id,
       c.config_hash AS current_hash,
       CASE WHEN c.config_hash IS NOT NULL THEN 'current'
            WHEN p.configuration_id IS NOT NULL THEN 'previous'
            WHEN p.hash IS NOT NULL THEN 'ambiguous'
            ELSE 'unknown' END AS match
FROM sweep_test t
JOIN sweep_suite s USING (suite_id)
LEFT JOIN ttnn_configuration c ON c.config_hash = t.vector_hash
LEFT JOIN (SELECT hash, CASE WHEN min(configuration_id) = max(configuration_id) THEN min(configuration_id) END AS configuration_id
           FROM previous_hash
           GROUP BY hash) AS p ON p.hash = t.vector_hash;

CREATE VIEW sweep_attempts AS
SELECT a.run_id,
       t.full_test_name,
       t.reported_hash,
       coalesce(t.current_hash,
                (SELECT config_hash FROM ttnn_configuration WHERE ttnn_configuration_id = t.configuration_id)) AS input_hash,
       t.match,
       a.status,
       a.outcome::text AS outcome,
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
       a.duration_metric::text AS duration_metric,
       a.attempt::integer AS attempt,
       a.is_last
FROM sweep_attempt a
JOIN resolved_test t USING (test_id)
JOIN sweep_run r USING (run_id);
COMMENT ON VIEW sweep_attempts IS 'Every attempt at each test in each run; join input_hash to config_hash';

-- Replaced in place, so that the views and grants that users have put on it hold.
CREATE OR REPLACE VIEW sweep_results AS
SELECT run_id, full_test_name, reported_hash, input_hash, match, status, outcome, card_type, runner_card, git_sha,
       error_message, error_hash, metrics, finished_at, is_replay, suite, host, started_at, message, duration,
       duration_metric, attempt
FROM sweep_attempts
WHERE is_last;
COMMENT ON VIEW sweep_results IS 'The last attempt at each test in each run; join input_hash to config_hash';


-- Whoever could use the old table can use what takes its place.
DO $$
DECLARE
    held record;
BEGIN
    FOR held IN
        SELECT privilege_type, CASE WHEN grantee = 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS grantee
        FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner)))
        WHERE oid = 'sweep_result'::regclass AND grantee <> (SELECT oid FROM pg_roles WHERE rolname = current_user)
    LOOP
        EXECUTE format('GRANT %s ON sweep_suite, sweep_test, sweep_attempt, sweep_run_order, resolved_test, sweep_attempts'
                       ' TO %s', held.privilege_type, held.grantee);
    END LOOP;
END $$;

DROP VIEW resolved_result;
DROP TABLE sweep_result;
