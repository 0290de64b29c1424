#include "cli/database/database.h"

#include "cli/output/output.h"

ttops_status cli_check_id(const char *what, const char *text, ttops_error *err)
{
    int64_t id = 0;

    if (ttops_made_of(text, TTOPS_DIGITS) && ttops_parse_integer(ttops_span_of(text), &id))
        return TTOPS_OK;
    return ttops_fail(err, TTOPS_USAGE, "%s must be a number such as 13, not '%s'", what, text);
}

ttops_status cli_read_scope(const cli_args *args, size_t index, const char **scope, ttops_error *err)
{
    *scope = cli_operand(args, index, args->values[OPT_SCOPE]);
    if (args->count > index + 1) {
        ttops_error_set(err, TTOPS_USAGE, "too many operands for %s", args->command->name);
        ttops_error_hint(err, "see 'ttops %s --help'", args->command->name);
        return TTOPS_USAGE;
    }
    if (cli_has(args, OPT_SCOPE) && ttops_text_order(*scope, args->values[OPT_SCOPE]) != 0)
        return ttops_fail(err, TTOPS_USAGE, "two different scopes are given");
    return TTOPS_OK;
}

ttops_status cli_require_manifest(const cli_args *args, const char *operand, ttops_arena *arena, const char **path,
                                  ttops_error *err)
{
    *path = operand ? operand : args->values[OPT_MANIFEST];
    if (!*path)
        *path = ttops_default_manifest(arena);
    if (*path || arena->failed)
        return ttops_arena_status(arena, err);
    ttops_error_set(err, TTOPS_INPUT, "there is no " TTOPS_DEFAULT_MANIFEST " here or at the repository's root");
    ttops_error_hint(err, "name a manifest with --manifest FILE");
    return TTOPS_INPUT;
}

ttops_status cli_consult_manifest(const cli_args *args, ttops_manifest *manifest, ttops_error *err)
{
    if (cli_has(args, OPT_MANIFEST))
        return ttops_manifest_read(args->values[OPT_MANIFEST], NULL, manifest, err);

    const char *path = ttops_default_manifest(&manifest->arena);
    if (path && ttops_manifest_read(path, NULL, manifest, err) != TTOPS_OK)
        ttops_notify(&cli_notices, TTOPS_WARNING, "cannot check the manifest: %s", err->message);
    return ttops_arena_status(&manifest->arena, err);
}
