#include "base/json/json.h"
#include "cli/args/args.h"
#include "cli/operands/operands.h"
#include "cli/output/output.h"
#include "tracer/read/read.h"

static void print_json(const ttops_duplicates *found)
{
    ttops_buf json = {0};

    ttops_buf_add_char(&json, '{');
    ttops_json_put_integer(&json, "total", (int64_t)found->total);
    ttops_json_put_integer(&json, "unique", (int64_t)found->unique);
    ttops_json_put_integer(&json, "duplicates", (int64_t)(found->total - found->unique));
    ttops_table_put_json(&json, "operations", &found->operations);
    ttops_table_put_json(&json, "groups", &found->groups);
    ttops_buf_add_char(&json, '}');
    cli_print_json(&json);
}

static void print_report(const ttops_duplicates *found)
{
    size_t duplicates = found->total - found->unique;

    cli_line("%zu configuration%s, %zu unique, %zu duplicate%s (%.1f%%)", found->total, ttops_plural(found->total),
             found->unique, duplicates, ttops_plural(duplicates),
             duplicates > 0 ? 100.0 * (double)duplicates / (double)found->total : 0.0);
    if (duplicates == 0)
        return;
    cli_blank_line();
    cli_print_table(&found->operations, 0);
    cli_blank_line();
    cli_print_table(&found->groups, 0);
}

static ttops_status run_duplicates(const cli_args *args, ttops_error *err)
{
    ttops_duplicates found = {0};
    const char *path = NULL;
    ttops_status status = cli_trace_operand(args, 0, &path, err);

    if (status == TTOPS_OK)
        status = ttops_find_duplicates(path, cli_operand(args, 1, NULL), &cli_notices, &found, err);
    if (status == TTOPS_OK)
        (cli_has(args, OPT_JSON) ? print_json : print_report)(&found);
    ttops_duplicates_free(&found);
    return status;
}

const cli_command cli_duplicates = {
    .name = "duplicates",
    .operands = "[FILE] [OP]",
    .summary = "List the configurations that share an identity",
    .details = "FILE defaults to " CLI_MASTER ". Duplicates do no harm to a load, which merges them.",
    .example = "ttops duplicates llama.json ttnn.add",
    .max_operands = 2,
    .run = run_duplicates,
};
