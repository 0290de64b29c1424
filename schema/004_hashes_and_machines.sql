-- A previous hash belongs to its configuration, not to the run that brought it: sweep results carry it after that run
-- has been deleted.

DROP TRIGGER previous_hash_trace_run_id_insert ON previous_hash;
DROP TRIGGER previous_hash_trace_run_id_update ON previous_hash;
DROP TRIGGER previous_hash_trace_run_id_update ON stored_run;
DROP TRIGGER previous_hash_trace_run_id_delete ON stored_run;
DROP TRIGGER previous_hash_trace_run_id_truncate ON stored_run;

DELETE FROM previous_hash later USING previous_hash earlier
WHERE (later.configuration_id, later.hash) = (earlier.configuration_id, earlier.hash)
  AND later.trace_run_id > earlier.trace_run_id;

ALTER TABLE previous_hash DROP COLUMN trace_run_id, ADD PRIMARY KEY (configuration_id, hash);


-- One file may give a key with several machine_info, and each keeps its own count.

ALTER TABLE execution
    ADD COLUMN machine_number integer NOT NULL DEFAULT 0, -- from 0 within the key, in the order of the machine_info
    DROP CONSTRAINT execution_pkey,
    ADD PRIMARY KEY (configuration_id, run_source_id, machine_number);
