-- $1 the names of the lead models; $2 runs whose models all are.
WITH leads AS (
    SELECT models_matching(name) AS model_id FROM unnest($1::text[]) AS name
    UNION
    SELECT model_id FROM run_source WHERE trace_run_id = ANY ($2::integer[])
)
UPDATE ttnn_model SET is_lead_model = NOT is_lead_model WHERE is_lead_model <> (ttnn_model_id IN (TABLE leads))
