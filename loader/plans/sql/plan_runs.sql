-- The runs that a plan goes by, the latest first: those of the default branch, or of none that is known. A round of turns
-- takes fewer results than three for each test, so it looks back no further than that.
WITH RECURSIVE run AS MATERIALIZED (
    SELECT run_id, pipeline_id, run_contents, row_number() OVER (ORDER BY position DESC) AS age
    FROM sweep_run_order
    WHERE NOT is_replay AND NOT is_pull_request AND (line IS NULL OR line = (TABLE default_line))
), recent (age, room) AS (
    SELECT 0::bigint, 3 * greatest((SELECT count(*) FROM sweep_test), (SELECT count(*) FROM ttnn_configuration))
    UNION ALL
    SELECT run.age, room - (SELECT count(*) FROM sweep_attempt a WHERE a.run_id = run.run_id)
    FROM recent JOIN run ON run.age = recent.age + 1
    WHERE room > 0
)
SELECT run_id, pipeline_id, run_contents FROM run JOIN recent USING (age) ORDER BY age
