#include <inttypes.h>

#include "base/text.h"
#include "cli/args/args.h"
#include "cli/operands/operands.h"
#include "cli/output/output.h"
#include "tracer/read/read.h"

typedef TTOPS_LIST(int64_t) index_list;

static ttops_status read_indices(const char *list, index_list *indices, ttops_error *err)
{
    ttops_span piece;

    for (ttops_span rest = ttops_span_of(list); ttops_span_split(&rest, ',', &piece);) {
        int64_t index = 0;
        if (!ttops_parse_integer(ttops_span_trim(piece), &index) || index < 0)
            return ttops_fail(err, TTOPS_USAGE, "'%s' is not a list of indices such as 0,1,5", list);
        if (!ttops_list_push(indices, index))
            return ttops_fail_memory(err);
    }
    return TTOPS_OK;
}

static ttops_status print_json(const cli_args *args, ttops_lines *found, const index_list *indices, ttops_error *err)
{
    ttops_table table = {0};

    ttops_table_add_column(&table, "operation", TTOPS_COLUMN_TEXT);
    ttops_table_add_column(&table, "index", TTOPS_COLUMN_NUMBER);
    ttops_table_add_column(&table, "line", TTOPS_COLUMN_NUMBER);
    for (size_t i = 0; i < indices->count; i++) {
        ttops_table_add(&table, ttops_buf_text(&found->operation));
        ttops_table_add_integer(&table, indices->items[i]);
        if ((uint64_t)indices->items[i] < found->lines.count)
            ttops_table_add_integer(&table, (int64_t)found->lines.items[indices->items[i]]);
        else
            ttops_table_add(&table, NULL);
    }
    ttops_status status = ttops_table_status(&table, err);
    if (status == TTOPS_OK)
        cli_print_rows(args, &table);
    ttops_table_free(&table);
    return status;
}

static ttops_status print_lines(const cli_args *args, ttops_lines *found, const index_list *indices, ttops_error *err)
{
    bool as_json = cli_has(args, OPT_JSON);
    bool all_found = true;

    for (size_t i = 0; i < indices->count; i++) {
        int64_t index = indices->items[i];
        bool exists = (uint64_t)index < found->lines.count;
        all_found &= exists;
        if (!as_json && exists)
            cli_line("  Config %" PRId64 ": Line %" PRIu64, index, found->lines.items[index]);
        else if (!as_json)
            cli_line("  Config %" PRId64 ": Not found", index);
    }
    if (as_json && print_json(args, found, indices, err) != TTOPS_OK)
        return err->status;
    if (all_found)
        return TTOPS_OK;
    return ttops_fail(err, TTOPS_INPUT, "the configurations of %s have the indices 0 to %zu",
                      ttops_buf_text(&found->operation), found->lines.count - 1);
}

static ttops_status run_find_lines(const cli_args *args, ttops_error *err)
{
    index_list indices = {0};
    ttops_lines found = {0};
    const char *path = NULL;
    ttops_status status = read_indices(args->operands[1], &indices, err);

    if (status == TTOPS_OK)
        status = cli_trace_operand(args, 2, &path, err);
    if (status == TTOPS_OK)
        status = ttops_find_lines(path, args->operands[0], &found, err);
    if (status == TTOPS_OK)
        status = print_lines(args, &found, &indices, err);
    ttops_lines_free(&found);
    ttops_list_free(&indices);
    return status;
}

const cli_command cli_find_lines = {
    .name = "find-lines",
    .operands = "OP I,J,... [FILE]",
    .summary = "Print the line on which each of an operation's configurations starts",
    .details = "Indices count from 0. FILE defaults to " CLI_MASTER ".",
    .example = "ttops find-lines ttnn.add 0,1,5 llama.json",
    .min_operands = 2,
    .max_operands = 3,
    .run = run_find_lines,
};
