-- For statements that look up a few rows many times. Tables that were just loaded have no statistics, and the planner
-- would set up a bitmap for each look-up.
SELECT set_config('enable_bitmapscan', 'off', true)
