-- @error summary
SELECT finding_id AS id, kind, summary, reason, until, accepted_by,
       to_char(accepted_at, 'YYYY-MM-DD"T"HH24:MI:SS"Z"') AS accepted_at, growth
FROM finding_acceptance
ORDER BY finding_acceptance.accepted_at, finding_id
