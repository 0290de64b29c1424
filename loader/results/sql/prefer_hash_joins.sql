-- For statements that read all of their inputs. A run that was just loaded is not in the statistics yet, and the planner
-- would take it for one row and loop over it.
SELECT set_config('enable_nestloop', 'off', true), set_config('enable_mergejoin', 'off', true)
