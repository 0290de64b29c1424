-- $1 the schema. The two halves of the advisory lock that every writer takes first; 1953787760 is "ttop" in ASCII.
WITH lock_key (program, schema) AS (
    VALUES (1953787760, ('x' || left(encode(sha256(convert_to($1, 'UTF8')), 'hex'), 8))::bit(32)::integer))
