DELETE FROM finding_acceptance WHERE finding_id = ANY ($1::text[])
