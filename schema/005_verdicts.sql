-- Findings are not stored: they follow from the results. What people decide about them is.

CREATE TABLE finding_acceptance (
    finding_id  text PRIMARY KEY,
    kind        text NOT NULL,
    summary     text NOT NULL,    -- as it was when it was accepted
    growth      double precision, -- how far a rise had gone on, as a logarithm; it counts again if it goes further
    reason      text,
    until       date,             -- the last day on which a run may start and have it accepted
    accepted_by text NOT NULL DEFAULT current_user,
    accepted_at timestamptz NOT NULL DEFAULT now()
);

-- Counts the loads that changed a run's attempts.
ALTER TABLE sweep_run ADD revision integer NOT NULL DEFAULT 0;

-- What the first runs of a branch's history come to, so that a verdict need read only the last few. It is a cache: one
-- whose digests do not fit the stored results is passed over, and any may be deleted.
CREATE TABLE history_checkpoint (
    checkpoint_id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    line          text,
    runs          integer NOT NULL,
    runs_digest   bigint NOT NULL,
    last_test_id  integer NOT NULL,
    tests_digest  bigint NOT NULL,
    bytes_digest  bigint NOT NULL
);

CREATE TABLE history_piece (
    checkpoint_id integer NOT NULL REFERENCES history_checkpoint ON DELETE CASCADE,
    piece         integer NOT NULL,
    part          integer NOT NULL,
    bytes         bytea NOT NULL,
    PRIMARY KEY (checkpoint_id, piece)
);
ALTER TABLE history_piece ALTER bytes SET STORAGE EXTERNAL; -- measurements do not compress

-- A history runs along one line. Other lines continue this one.
CREATE VIEW default_line AS
SELECT line FROM sweep_run_order
WHERE line IS NOT NULL AND NOT is_replay AND NOT is_pull_request
GROUP BY line
ORDER BY line = 'main' DESC, line = 'master' DESC, count(*) DESC, min(position)
LIMIT 1;

-- Whoever can use the results can use these.
DO $$
DECLARE
    held record;
BEGIN
    FOR held IN
        SELECT privilege_type, CASE WHEN grantee = 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS grantee
        FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner)))
        WHERE oid = 'sweep_attempt'::regclass AND grantee <> (SELECT oid FROM pg_roles WHERE rolname = current_user)
    LOOP
        EXECUTE format('GRANT %s ON finding_acceptance, history_checkpoint, history_piece, default_line TO %s',
                       held.privilege_type, held.grantee);
    END LOOP;
END $$;
