-- Each of the many steps of correlate_sections.sql may take this much, and none gives it back before the end. What does
-- not fit goes to temporary files.
SELECT set_config('work_mem', '4MB', true), set_config('hash_mem_multiplier', '2', true)
