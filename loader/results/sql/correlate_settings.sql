-- Each of the many steps of correlate_sections.sql may take this much, and none gives it back before the end. What does
-- not fit goes to temporary files. But a selection by the run sources $1 is quadratic unless its one hash table fits.
SELECT set_config('work_mem', '4MB', true),
       set_config('hash_mem_multiplier', CASE WHEN $1::integer[] IS NULL THEN '2' ELSE '32' END, true)
