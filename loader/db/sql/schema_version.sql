SELECT coalesce(max(version), 0) AS version FROM ttops_migration
