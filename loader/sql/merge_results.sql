-- For a test, hash and card the latest result wins; between two of the same time, or of none, the one loaded last.
\ir parts/result_files.sql
, given AS (
    SELECT r.run_id, s.n, s.outcome::sweep_outcome,
           timestamptz 'epoch' + coalesce(s.finished::bigint, s.started::bigint, f.finished, f.started)
                                 * interval '1 microsecond' AS finished_at,
           s.duration::double precision, s.reported_hash IS NOT NULL AS has_hash,
           coalesce(s.reported_hash, s.parameters) AS vector_hash, s.full_test_name,
           coalesce(s.card_type, f.card_type, 'n/a') AS card_type, coalesce(f.card_type, '') COLLATE "C" AS runner_card,
           s.status, s.duration_metric, coalesce(s.git_sha, f.git_sha) AS git_sha, s.error_message, s.error_hash, s.metrics
    FROM pg_temp.staged_result s
    JOIN files f USING (file)
    JOIN sweep_run r USING (pipeline_id, run_contents, is_replay)
), latest AS MATERIALIZED (
    SELECT DISTINCT ON (run_id, vector_hash, full_test_name, card_type, runner_card) *
    FROM given
    ORDER BY run_id, vector_hash, full_test_name, card_type, runner_card, finished_at DESC NULLS LAST, n DESC
), written AS (
    INSERT INTO sweep_result AS stored (run_id, outcome, finished_at, duration, has_hash, vector_hash, full_test_name,
                                        card_type, runner_card, status, duration_metric, git_sha, error_message, error_hash, metrics)
    SELECT run_id, outcome, finished_at, duration, has_hash, vector_hash, full_test_name,
           card_type, runner_card, status, duration_metric, git_sha, error_message, error_hash, metrics::jsonb
    FROM latest
    ON CONFLICT (run_id, vector_hash, full_test_name, card_type, runner_card) DO UPDATE SET
        (outcome, finished_at, duration, status, duration_metric, git_sha, error_message, error_hash, metrics) =
        (excluded.outcome, excluded.finished_at, excluded.duration, excluded.status, excluded.duration_metric,
         excluded.git_sha, excluded.error_message, excluded.error_hash, excluded.metrics)
    WHERE coalesce(excluded.finished_at >= stored.finished_at, true) AND stored IS DISTINCT FROM excluded
    RETURNING run_id
)
SELECT count(*) AS written FROM written
