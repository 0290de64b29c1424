COPY history_piece (checkpoint_id, piece, part, bytes) FROM STDIN (FORMAT binary)
