#include <strings.h>

#include "base/json_write.h"
#include "base/output.h"
#include "cli/commands.h"
#include "cli/print.h"
#include "loader/export.h"

static ttops_status read_recipe(const cli_args *args, ttops_recipe *recipe, ttops_error *err)
{
    const char *name = args->values[OPT_HASH_RECIPE];

    for (*recipe = TTOPS_RECIPE_CURRENT; *recipe >= TTOPS_RECIPE_G1; --*recipe)
        if (!name || strcasecmp(name, ttops_recipe_name(*recipe)) == 0)
            return TTOPS_OK;
    return ttops_fail(err, TTOPS_USAGE, "--hash-recipe takes G1 to G5, not '%s'", name);
}

static void print_summary(const cli_args *args, const char *path, const ttops_export_summary *summary)
{
    bool to_stdout = ttops_output_is_standard(path);
    ttops_buf json = {0};

    if (to_stdout)
        cli_print_to_stderr();
    if (summary->configurations == 0)
        ttops_notify(&cli_notices, TTOPS_WARNING, "the selection is empty");
    if (!cli_has(args, OPT_JSON)) {
        cli_line("Wrote %zu configuration%s of %zu operation%s, with %zu execution%s, to %s", summary->configurations,
                 ttops_plural(summary->configurations), summary->operations, ttops_plural(summary->operations),
                 summary->executions, ttops_plural(summary->executions), to_stdout ? "standard output" : path);
        return;
    }
    ttops_buf_add_char(&json, '{');
    ttops_json_put_string(&json, "path", path);
    ttops_json_put_integer(&json, "configurations", (int64_t)summary->configurations);
    ttops_json_put_integer(&json, "operations", (int64_t)summary->operations);
    ttops_json_put_integer(&json, "executions", (int64_t)summary->executions);
    ttops_buf_add_char(&json, '}');
    cli_print_json(&json);
}

static ttops_status export(const cli_args *args, const char *path, const char *operations, const char *model_files,
                           ttops_error *err)
{
    ttops_filter filter = {.operations = operations,
                           .hardware = args->values[OPT_HARDWARE],
                           .mesh = args->values[OPT_MESH],
                           .hashes = args->values[OPT_HASH],
                           .models = args->values[OPT_MODEL],
                           .model_files = model_files};
    ttops_selection selection = {0};
    ttops_export_options options = {.path = path, .selection = &selection};
    ttops_export_summary summary;
    ttops_db *db = NULL;
    ttops_status status = read_recipe(args, &options.recipe, err);

    if (status == TTOPS_OK)
        status = cli_begin(args, TTOPS_DB_READ, &db, err);
    if (status == TTOPS_OK)
        status = ttops_select(db, &filter, &selection, err);
    if (status == TTOPS_OK)
        status = ttops_export(db, &options, &summary, err);
    if (status == TTOPS_OK)
        print_summary(args, path, &summary);
    ttops_selection_free(&selection);
    ttops_db_close(db);
    return status;
}

static ttops_status run_reconstruct(const cli_args *args, ttops_error *err)
{
    return export(args, cli_operand(args, 0, CLI_RECONSTRUCTED), args->values[OPT_OP], cli_operand(args, 1, NULL), err);
}

static ttops_status run_reconstruct_op(const cli_args *args, ttops_error *err)
{
    return export(args, cli_operand(args, 1, "-"), args->operands[0], NULL, err);
}

const cli_command cli_reconstruct = {
    .name = "reconstruct",
    .operands = "[OUT] [MODELS]",
    .summary = "Export the database, or part of it, as a trace",
    .details = "OUT defaults to " CLI_RECONSTRUCTED
               ", and - is standard output. MODELS is a list, with commas, of parts of source files.",
    .example = "ttops reconstruct sweep.json --op matmul,linear --mesh 2x4",
    .max_operands = 2,
    .uses_database = true,
    .options = {OPT_OP, CLI_FILTERS, OPT_HASH_RECIPE},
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
    .options = {CLI_FILTERS, OPT_HASH_RECIPE},
    .run = run_reconstruct_op,
};
