#include "cli/database/database.h"
#include "cli/output/output.h"

ttops_status cli_open_db(const cli_args *args, ttops_db **db, ttops_error *err)
{
    return ttops_db_open(&(ttops_db_options){args->db, args->schema, &cli_notices}, db, err);
}

ttops_status cli_begin(const cli_args *args, ttops_db_access access, ttops_db **db, ttops_error *err)
{
    return cli_open_db(args, db, err) == TTOPS_OK ? ttops_db_begin(*db, access, err) : err->status;
}

void cli_print_database(const ttops_db *db)
{
    cli_field("database", "%s, schema %s", ttops_db_name(db), ttops_db_schema(db));
}

void cli_add_database(ttops_json_writer *json, const ttops_db *db)
{
    ttops_json_add_string(json, "database", ttops_db_name(db));
    ttops_json_add_string(json, "schema", ttops_db_schema(db));
}

ttops_status cli_check_id(const char *what, const char *text, ttops_error *err)
{
    int64_t id = 0;

    if (ttops_made_of(text, TTOPS_DIGITS) && ttops_parse_integer(ttops_span_of(text), &id))
        return TTOPS_OK;
    return ttops_fail(err, TTOPS_USAGE, "%s must be a number such as 13, not '%s'", what, text);
}

ttops_status cli_take_scope(const cli_args *args, size_t index, const char **scope, ttops_error *err)
{
    const char *operand = cli_operand(args, index, *scope);

    if (args->count > index + 1) {
        ttops_error_set(err, TTOPS_USAGE, "too many operands for %s", args->command->name);
        return cli_refer_to_help(args, err);
    }
    if (*scope && ttops_text_order(*scope, operand) != 0)
        return ttops_fail(err, TTOPS_USAGE, "two different scopes are given");
    *scope = operand;
    return TTOPS_OK;
}

ttops_status cli_require_manifest(const cli_args *args, const char **path, ttops_error *err)
{
    if (!*path)
        *path = ttops_default_manifest(args->arena);
    if (*path)
        return TTOPS_OK;
    ttops_error_set(err, TTOPS_INPUT, "there is no " TTOPS_DEFAULT_MANIFEST " here or at the repository's root");
    ttops_error_hint(err, "name a manifest with --manifest FILE");
    return TTOPS_INPUT;
}

ttops_status cli_consult_manifest(const char *path, ttops_manifest *manifest, ttops_error *err)
{
    if (path)
        return ttops_manifest_read(path, NULL, manifest, err);
    path = ttops_default_manifest(&manifest->arena);
    if (path && ttops_manifest_read(path, NULL, manifest, err) != TTOPS_OK)
        ttops_notify(&cli_notices, TTOPS_WARNING, "cannot check the manifest: %s", err->message);
    return TTOPS_OK;
}
