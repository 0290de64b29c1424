-- What a sweep run was meant to hold. A plan is made before its run has results, so it names the run and has no key to it.

CREATE TABLE sweep_plan (
    plan_id        integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    pipeline_id    text NOT NULL,
    run_contents   text,               -- null for any run of the pipeline
    run_source_ids integer[] NOT NULL, -- whose executions it weighed
    made_at        timestamptz NOT NULL DEFAULT now(),
    EXCLUDE USING hash ((ARRAY[pipeline_id, run_contents]) WITH =)
);

CREATE TABLE plan_shard (
    plan_id       integer NOT NULL REFERENCES sweep_plan ON DELETE CASCADE,
    shard_name    text COLLATE "C" NOT NULL,
    hardware_name text,
    config_hashes text[] COLLATE "C" NOT NULL, -- as in results, they outlive the deletion and reloading of a trace
    PRIMARY KEY (plan_id, shard_name)
);
ALTER TABLE plan_shard ALTER config_hashes SET STORAGE EXTERNAL; -- digests do not compress

CREATE VIEW planned_run AS
SELECT DISTINCT ON (run_id) run_id, plan_id
FROM sweep_run r
JOIN sweep_plan p ON p.pipeline_id = r.pipeline_id AND (p.run_contents = r.run_contents) IS NOT FALSE
WHERE NOT r.is_replay
ORDER BY run_id, p.run_contents NULLS LAST;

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
        EXECUTE format('GRANT %s ON sweep_plan, plan_shard, planned_run TO %s', held.privilege_type, held.grantee);
    END LOOP;
END $$;
