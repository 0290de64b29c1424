-- Runs r whose results can be compared with those of this_run.
r.is_replay = this_run.is_replay
AND (r.card_types && this_run.card_types OR r.card_types = '{}' OR this_run.card_types = '{}')
