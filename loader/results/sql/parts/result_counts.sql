count(outcome) AS results,
count(*) FILTER (WHERE outcome = 'passed') AS passed,
count(*) FILTER (WHERE outcome = 'failed') AS failed,
count(*) FILTER (WHERE outcome = 'skipped') AS skipped,
count(*) FILTER (WHERE match = 'current') AS matched_current,
count(*) FILTER (WHERE match = 'previous') AS matched_previous,
count(*) FILTER (WHERE match = 'ambiguous') AS ambiguous,
count(*) FILTER (WHERE match = 'unknown') AS unknown
