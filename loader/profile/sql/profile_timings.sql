-- The kernel durations with which the tests $2 passed in the runs $1, in the order of that list, which the second column
-- counts from 1. Within a run the order of tests is the same each night, so that like is compared with like.
SELECT test_id, array_position($1::integer[], run_id) AS place,
       coalesce(duration_in(metrics, 'device_DEVICE KERNEL DURATION [ns]'),
                duration_in(metrics, 'device_DEVICE KERNEL DURATION [ns]_cached')),
       coalesce(metrics ->> 'device_CORE COUNT', metrics ->> 'device_CORE COUNT_cached')
FROM sweep_attempt
WHERE run_id = ANY ($1) AND test_id = ANY ($2::integer[]) AND outcome = 'passed'
  AND duration_metric <= 'device_DEVICE KERNEL DURATION [ns]_cached'
ORDER BY place, test_id, attempt DESC
