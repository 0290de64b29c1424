-- Each of these statements' many steps may take this much, and none gives it back before the end. What does not fit goes
-- to temporary files.
SELECT set_config('work_mem', '8MB', true), set_config('hash_mem_multiplier', '2', true)
