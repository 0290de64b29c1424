-- The findings $1, of the kinds $2 with the summaries $3 and growths $4, for the reason $5 until $6.
INSERT INTO finding_acceptance (finding_id, kind, summary, growth, reason, until)
SELECT *, $5, $6::date FROM unnest($1::text[], $2::text[], $3::text[], $4::double precision[])
ON CONFLICT (finding_id) DO UPDATE
SET (summary, growth, reason, until, accepted_by, accepted_at) =
    (excluded.summary, excluded.growth, excluded.reason, excluded.until, excluded.accepted_by, excluded.accepted_at)
