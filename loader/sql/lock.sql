-- $1 the schema. Every writer takes this lock first; 1953787760 is "ttop" in ASCII.
SELECT pg_advisory_xact_lock(1953787760, ('x' || left(encode(sha256(convert_to($1, 'UTF8')), 'hex'), 8))::bit(32)::integer)
