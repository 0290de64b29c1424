#include "cli/database/database.h"
#include "cli/output/output.h"

static const cli_option options[] = {
    {.group = cli_scope_options}, {.group = cli_models_filter_option}, {.group = cli_csv_option}, {0}};

static void print_traces(const cli_args *args, const ttops_table *traces)
{
    if (args->json || args->csv) {
        cli_print_rows(args, traces);
        return;
    }
    for (size_t row = 0; row < ttops_table_rows(traces); row++)
        cli_line("%s", ttops_table_get(traces, row, "trace_run_id"));
}

static ttops_status run_resolve_manifest(const cli_args *args, ttops_error *err)
{
    const char *path = cli_chosen.manifest ? cli_chosen.manifest : cli_operand(args, 0, NULL);
    ttops_resolve_options request = {
        .scope = cli_chosen.scope, .models_filter = cli_chosen.models_filter, .notices = &cli_notices};
    ttops_manifest manifest = {0};
    ttops_catalog catalog = {0};
    ttops_table traces = {0};
    ttops_status status = cli_take_scope(args, cli_chosen.manifest ? 0 : 1, &request.scope, err);

    if (status == TTOPS_OK)
        status = cli_require_manifest(args, &path, err);
    if (status == TTOPS_OK)
        status = ttops_manifest_read(path, &cli_notices, &manifest, err);
    if (status == TTOPS_OK)
        ttops_catalog_of_registry(&manifest, &catalog);
    if (status == TTOPS_OK)
        status = ttops_resolve(&manifest, &request, &catalog, &traces, err);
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
    .options = options,
    .run = run_resolve_manifest,
};
