#include "cli/database/database.h"
#include "cli/output/output.h"
#include "sweep/manifest/manifest.h"

static void print_traces(const cli_args *args, const ttops_table *traces)
{
    if (cli_has(args, OPT_JSON) || cli_has(args, OPT_CSV)) {
        cli_print_rows(args, traces);
        return;
    }
    for (size_t row = 0; row < ttops_table_rows(traces); row++)
        cli_line("%s", ttops_table_get(traces, row, "trace_run_id"));
}

static ttops_status run_resolve_manifest(const cli_args *args, ttops_error *err)
{
    bool names_manifest = !cli_has(args, OPT_MANIFEST);
    ttops_resolve_options options = {.models_filter = args->values[OPT_MODELS_FILTER], .notices = &cli_notices};
    ttops_manifest manifest = {0};
    ttops_catalog catalog = {0};
    ttops_table traces = {0};
    const char *path = NULL;
    ttops_status status = cli_read_scope(args, names_manifest ? 1 : 0, &options.scope, err);

    if (status == TTOPS_OK)
        status =
            cli_require_manifest(args, names_manifest ? cli_operand(args, 0, NULL) : NULL, &manifest.arena, &path, err);
    if (status == TTOPS_OK)
        status = ttops_manifest_read(path, &cli_notices, &manifest, err);
    if (status == TTOPS_OK)
        status = ttops_catalog_of_registry(&manifest, &catalog, err);
    if (status == TTOPS_OK)
        status = ttops_resolve(&manifest, &options, &catalog, &traces, err);
    if (status == TTOPS_OK)
        print_traces(args, &traces);
    ttops_table_free(&traces);
    ttops_list_free(&catalog.holdings);
    ttops_manifest_free(&manifest);
    return status;
}

const cli_command cli_resolve_manifest = {
    .name = "resolve-manifest",
    .operands = "[MANIFEST] [SCOPE]",
    .summary = "Print the ids of the traces that a manifest chooses",
    .details =
        "MANIFEST defaults to " TTOPS_DEFAULT_MANIFEST
        ". Its targets are checked against its registry, with no database. --json and --csv add each trace's models.",
    .example = "ttops resolve-manifest manifest.yaml lead_models",
    .max_operands = 2,
    .options = {OPT_MANIFEST, OPT_SCOPE, OPT_MODELS_FILTER, OPT_CSV},
    .run = run_resolve_manifest,
};
