#include "cli/database/database.h"
#include "cli/operands/operands.h"

static ttops_status run_reconstruct(const cli_args *args, ttops_error *err)
{
    size_t next = 0;
    cli_export_request request = {.path = cli_take_destination(args, &next, CLI_RECONSTRUCTED)};

    request.model_files = cli_operand(args, next, NULL);
    return cli_export(args, &request, err);
}

static ttops_status run_reconstruct_op(const cli_args *args, ttops_error *err)
{
    cli_export_request request = {.path = cli_take_destination(args, &(size_t){1}, "-"),
                                  .operations = args->operands[0]};

    return cli_export(args, &request, err);
}

static ttops_status run_reconstruct_trace(const cli_args *args, ttops_error *err)
{
    cli_export_request request = {.path = cli_take_destination(args, &(size_t){1}, "-"), .trace_id = args->operands[0]};

    return cli_check_id("ID", request.trace_id, err) == TTOPS_OK ? cli_export(args, &request, err) : err->status;
}

static ttops_status run_reconstruct_manifest(const cli_args *args, ttops_error *err)
{
    bool names_manifest = !cli_has(args, OPT_MANIFEST) && !ttops_ends_with(cli_operand(args, 0, ""), ".json");
    size_t next = names_manifest ? 1 : 0;
    cli_export_request request = {.path = cli_take_destination(args, &next, "-")};
    ttops_arena arena = {0};
    ttops_status status = cli_read_scope(args, next, &request.scope, err);

    if (status == TTOPS_OK)
        status = cli_require_manifest(args, names_manifest ? cli_operand(args, 0, NULL) : NULL, &arena,
                                      &request.manifest, err);
    if (status == TTOPS_OK)
        status = cli_export(args, &request, err);
    ttops_arena_free(&arena);
    return status;
}

const cli_command cli_reconstruct = {
    .name = "reconstruct",
    .operands = "[OUT] [MODELS]",
    .summary = "Export the database, or part of it, as a trace",
    .details =
        "OUT defaults to " CLI_RECONSTRUCTED
        ", and - is standard output. MODELS is a list, with commas, of parts of source files. With --manifest, only what its targets choose is exported.",
    .example = "ttops reconstruct sweep.json --op matmul,linear --mesh 2x4",
    .max_operands = 2,
    .uses_database = true,
    .options = {OPT_OUT, OPT_OP, CLI_FILTERS, CLI_SCOPE_OPTIONS, CLI_NEXT_SWEEP_OPTIONS, OPT_HASH_RECIPE},
    .run = run_reconstruct,
};

const cli_command cli_reconstruct_op = {
    .name = "reconstruct-op",
    .operands = "OP [OUT]",
    .summary = "Export the configurations of one operation",
    .details = "OUT defaults to standard output.",
    .example = "ttops reconstruct-op ttnn::add add.json",
    .min_operands = 1,
    .max_operands = 2,
    .uses_database = true,
    .options = {OPT_OUT, CLI_FILTERS, CLI_SCOPE_OPTIONS, CLI_NEXT_SWEEP_OPTIONS, OPT_HASH_RECIPE},
    .run = run_reconstruct_op,
};

const cli_command cli_reconstruct_trace = {
    .name = "reconstruct-trace",
    .operands = "ID [OUT]",
    .summary = "Export one trace run",
    .details = "OUT defaults to standard output. The metadata describes the run, and 'ttops import' takes the file.",
    .example = "ttops reconstruct-trace 13 trace_13.json",
    .min_operands = 1,
    .max_operands = 2,
    .uses_database = true,
    .options = {OPT_OUT, OPT_OP, CLI_FILTERS, OPT_HASH_RECIPE},
    .run = run_reconstruct_trace,
};

const cli_command cli_reconstruct_manifest = {
    .name = "reconstruct-manifest",
    .operands = "[MANIFEST] [OUT] [SCOPE]",
    .summary = "Export the models and traces that a manifest chooses",
    .details = "MANIFEST defaults to " TTOPS_DEFAULT_MANIFEST
               ", and OUT to standard output. A first operand that ends in .json is OUT.",
    .example = "ttops reconstruct-manifest manifest.yaml sweep.json lead_models",
    .max_operands = 3,
    .uses_database = true,
    .options = {OPT_OUT, CLI_SCOPE_OPTIONS, OPT_MODELS_FILTER, OPT_OP, CLI_FILTERS, CLI_NEXT_SWEEP_OPTIONS,
                OPT_HASH_RECIPE},
    .run = run_reconstruct_manifest,
};
