#include "cli/database/database.h"
#include "cli/output/output.h"
#include "loader/runs/runs.h"

static const char *models;

static const cli_option options[] = {
    {"model", "NAMES", "only the runs of these models: a name, or else part of a source file or Hugging Face id",
     CLI_LIST(&models)},
    {.group = cli_csv_option},
    {0},
};

static bool is_shown(const ttops_table *table, size_t column, const char *const *hidden)
{
    bool has_value = false;

    for (; *hidden; hidden++)
        if (strcmp(*hidden, table->columns.items[column].name) == 0)
            return false;
    for (size_t row = 0; !has_value && row < ttops_table_rows(table); row++)
        has_value = ttops_table_cell(table, row, column) != NULL;
    return has_value;
}

/* To fit a terminal, the text form leaves out the `hidden` columns and the empty ones. */
static void print_list(const cli_args *args, const ttops_table *table, const char *const *hidden)
{
    TTOPS_LIST(size_t) shown = {0};
    ttops_table narrow = {0};

    if (args->json || args->csv) {
        cli_print_rows(args, table);
        return;
    }
    for (size_t column = 0; column < table->columns.count; column++) {
        if (!is_shown(table, column, hidden))
            continue;
        ttops_list_push(&shown, column);
        ttops_table_add_column(&narrow, table->columns.items[column].name, table->columns.items[column].kind);
    }
    for (size_t row = 0; row < ttops_table_rows(table); row++)
        for (size_t i = 0; i < shown.count; i++)
            ttops_table_add(&narrow, ttops_table_cell(table, row, shown.items[i]));
    if (shown.count > 0)
        cli_print_table(&narrow, 0);
    ttops_list_free(&shown);
    ttops_table_free(&narrow);
}

static ttops_status run_list_traces(const cli_args *args, ttops_error *err)
{
    static const char *const hidden[] = {"trace_uid",   "board_type", "device_series", "card_count", "loaded_at",
                                         "pytest_args", NULL};
    ttops_filter filter = {.models = models, .model_files = cli_operand(args, 0, NULL)};
    ttops_selection selection = {0};
    ttops_table runs = {0};
    ttops_db *db = NULL;
    ttops_status status = cli_begin(args, TTOPS_DB_READ, &db, err);

    if (status == TTOPS_OK)
        status = ttops_select(db, &filter, &selection, err);
    if (status == TTOPS_OK)
        status = ttops_list_runs(db, &selection, &runs, err);
    if (status == TTOPS_OK && ttops_table_rows(&runs) == 0)
        ttops_notify(&cli_notices, TTOPS_NOTE, "there are no such trace runs");
    if (status == TTOPS_OK)
        print_list(args, &runs, hidden);
    ttops_table_free(&runs);
    ttops_selection_free(&selection);
    ttops_db_close(db);
    return status;
}

static ttops_status run_list_variants(const cli_args *args, ttops_error *err)
{
    static const char *const hidden[] = {"hf_model_identifier", NULL};
    ttops_table variants = {0};
    ttops_db *db = NULL;
    ttops_status status = cli_begin(args, TTOPS_DB_READ, &db, err);

    if (status == TTOPS_OK)
        status = ttops_list_variants(db, args->operands[0], &variants, err);
    if (status == TTOPS_OK && ttops_table_rows(&variants) == 0)
        ttops_notify(&cli_notices, TTOPS_NOTE, "no model matches '%s'", args->operands[0]);
    if (status == TTOPS_OK)
        print_list(args, &variants, hidden);
    ttops_table_free(&variants);
    ttops_db_close(db);
    return status;
}

const cli_command cli_list_traces = {
    .name = "list-traces",
    .operands = "[MODELS]",
    .summary = "List the trace runs, newest first",
    .details = "MODELS is a list, with commas, of parts of source files. --json and --csv have more columns.",
    .example = "ttops list-traces whisper,llama",
    .max_operands = 1,
    .uses_database = true,
    .options = options,
    .run = run_list_traces,
};

const cli_command cli_list_variants = {
    .name = "list-variants",
    .operands = "PATTERN",
    .summary = "List the hardware and pytest arguments with which a model was traced",
    .details =
        "PATTERN is part of a source file, Hugging Face id or model name, in any case; or, with a % in it, a LIKE pattern for the whole.",
    .example = "ttops list-variants flux1",
    .min_operands = 1,
    .max_operands = 1,
    .uses_database = true,
    .options = cli_csv_option,
    .run = run_list_variants,
};
