-- $1 a hash or a prefix of one. A whole hash wins over a prefix, and then a current one over a previous one.
-- @hash hash config_hash
WITH found AS (
    (SELECT config_hash AS hash, ttnn_configuration_id AS configuration_id, false AS is_previous
     FROM ttnn_configuration
     WHERE config_hash >= lower($1) AND config_hash < lower($1) || '~')
    UNION
    (SELECT hash, configuration_id, true
     FROM previous_hash
     WHERE (hash >= lower($1) AND hash < lower($1) || '~') OR hash = $1)
), ranked AS (
    SELECT *, rank() OVER (ORDER BY hash NOT IN ($1, lower($1)), is_previous) AS rank FROM found
)
SELECT hash, configuration_id AS id, config_hash
FROM ranked JOIN ttnn_configuration ON ttnn_configuration_id = configuration_id
WHERE rank = 1
ORDER BY hash, config_hash
