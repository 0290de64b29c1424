-- The results of sweeps. They refer to configurations only by the hash that was reported, which is resolved when they
-- are read. So results may arrive before their trace, and later loads and deletes keep them right.

CREATE TABLE sweep_run (
    run_id       integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    pipeline_id  text NOT NULL,
    run_contents text NOT NULL,
    run_type     text,
    is_replay    boolean GENERATED ALWAYS AS (run_type IS NOT DISTINCT FROM 'replay') STORED, -- so it is no coverage
    git_branch   text,
    git_sha      text,
    card_types   text[] NOT NULL, -- of the machines that its shards ran on, as far as they say
    started_at   timestamptz NOT NULL,
    loaded_at    timestamptz NOT NULL DEFAULT now(),
    UNIQUE (pipeline_id, run_contents, is_replay)
);

CREATE TYPE sweep_outcome AS ENUM ('skipped', 'passed', 'failed'); -- max() gives the verdict of several

CREATE TABLE sweep_result (
    run_id          integer NOT NULL,
    outcome         sweep_outcome NOT NULL,
    finished_at     timestamptz,
    duration        double precision, -- the value of duration_metric, kept apart so that comparing needs no jsonb
    has_hash        boolean NOT NULL,
    vector_hash     text COLLATE "C" NOT NULL, -- the input_hash; without one, a digest of the test's parameters
    full_test_name  text COLLATE "C" NOT NULL,
    card_type       text COLLATE "C" NOT NULL, -- upstream's records give the card that was traced, not the one that ran
    runner_card     text COLLATE "C" NOT NULL, -- the run object gives that; empty when unknown
    status          text,
    duration_metric text,
    git_sha         text,
    error_message   text,
    error_hash      text,
    metrics         jsonb,
    PRIMARY KEY (run_id, vector_hash, full_test_name, card_type, runner_card)
);
-- Only equality is asked of it, and a hash index need not hold the 64 digits.
CREATE INDEX ON sweep_result USING hash (vector_hash);
CALL add_reference('sweep_result', 'run_id', 'sweep_run', 'run_id');

CREATE FUNCTION delete_results_of_run() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('DELETE FROM %I.sweep_result WHERE run_id = $1', TG_TABLE_SCHEMA) USING OLD.run_id;
    RETURN OLD;
END $$;
CREATE TRIGGER cascade_to_results BEFORE DELETE ON sweep_run FOR EACH ROW EXECUTE FUNCTION delete_results_of_run();

CREATE VIEW sweep_run_order AS
SELECT *, row_number() OVER (ORDER BY started_at, length(pipeline_id), pipeline_id, run_id) AS position
FROM sweep_run;

CREATE VIEW resolved_result AS
SELECT r.*,
       coalesce(c.ttnn_configuration_id, p.configuration_id) AS configuration_id,
       c.config_hash AS current_hash,
       CASE WHEN c.config_hash IS NOT NULL THEN 'current'
            WHEN p.configuration_id IS NOT NULL THEN 'previous'
            WHEN p.hash IS NOT NULL THEN 'ambiguous'
            ELSE 'unknown' END AS match
FROM sweep_result r
LEFT JOIN ttnn_configuration c ON c.config_hash = r.vector_hash
LEFT JOIN (SELECT hash, CASE WHEN min(configuration_id) = max(configuration_id) THEN min(configuration_id) END AS configuration_id
           FROM previous_hash
           GROUP BY hash) AS p ON p.hash = r.vector_hash;

CREATE VIEW sweep_results AS
SELECT r.run_id,
       r.full_test_name,
       CASE WHEN r.has_hash THEN r.vector_hash END AS reported_hash,
       coalesce(r.current_hash,
                (SELECT config_hash FROM ttnn_configuration WHERE ttnn_configuration_id = r.configuration_id)) AS input_hash,
       r.match,
       r.status,
       r.outcome::text AS outcome,
       r.card_type,
       nullif(r.runner_card, '') AS runner_card,
       r.git_sha,
       r.error_message,
       r.error_hash,
       r.metrics,
       r.finished_at,
       (SELECT is_replay FROM sweep_run WHERE run_id = r.run_id) AS is_replay
FROM resolved_result r;
COMMENT ON VIEW sweep_results IS 'The latest result of each test, hash and card in each run; join input_hash to config_hash';
