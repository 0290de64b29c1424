-- Read in binary.
SELECT part::text, bytes FROM history_piece WHERE checkpoint_id = $1::integer ORDER BY piece
