#include "cli/database/database.h"
#include "cli/output/output.h"

static const cli_option options[] = {
    {.group = cli_operation_option}, {.group = cli_filter_options},
    {.group = cli_scope_options},    {.group = cli_expected_option},
    {.group = cli_run_options},      {.group = cli_judging_options},
    {.group = cli_csv_option},       {0},
};

static void describe(const ttops_query *query)
{
    cli_line("%-16s%s", query->name, query->summary);
    for (size_t i = 0; i < query->parameter_count; i++) {
        const ttops_query_parameter *parameter = &query->parameters[i];
        const char *fallback = parameter->value ? parameter->value : "";
        cli_line("%16s  %s=%s%*s %s%s", "", parameter->name, fallback,
                 (int)(strlen(parameter->name) + strlen(fallback)) - 14, "", parameter->help,
                 parameter->value ? "" : " (required)");
    }
}

static void add_row(ttops_table *table, const ttops_query *query)
{
    ttops_json_writer json = {0};

    ttops_json_begin_array(&json, NULL);
    for (size_t i = 0; i < query->parameter_count; i++) {
        ttops_json_begin_object(&json, NULL);
        ttops_json_add_string(&json, "name", query->parameters[i].name);
        ttops_json_add_string(&json, "help", query->parameters[i].help);
        ttops_json_add_string(&json, "default", query->parameters[i].value);
        ttops_json_end(&json);
    }
    ttops_table_add(table, query->name);
    ttops_table_add(table, query->summary);
    ttops_table_add(table, ttops_json_finish(&json));
    ttops_buf_free(&json.text);
}

static ttops_status list_queries(const cli_args *args, ttops_table *table, ttops_error *err)
{
    bool for_people = !args->json && !args->csv;
    ttops_query query;

    ttops_table_add_column(table, "name", TTOPS_COLUMN_TEXT);
    ttops_table_add_column(table, "summary", TTOPS_COLUMN_TEXT);
    ttops_table_add_column(table, "parameters", TTOPS_COLUMN_JSON);
    for (size_t i = 0; i < ttops_query_count(); i++) {
        if (ttops_query_at(i, args->arena, &query, err) != TTOPS_OK)
            return err->status;
        if (for_people)
            describe(&query);
        add_row(table, &query);
    }
    if (!for_people)
        cli_print_rows(args, table);
    return TTOPS_OK;
}

/* Flat rows are too wide for a terminal, and no option takes a run_id. */
static const struct {
    const char *query, *columns[10]; /* up to a NULL */
} excerpts[] = {
    {"findings", {"id", "state", "kind", "tests", "executions", "time_lost_ns", "first_run", "summary", "signature"}},
    {"results",
     {"pipeline_id", "operation", "config_hash", "signature", "card_type", "outcome", "duration_ns", "test"}},
    {"sweep-runs",
     {"pipeline_id", "run_contents", "is_replay", "git_branch", "git_sha", "started_at", "passed", "failed",
      "skipped"}},
};

/* A column NAME_ns is shown as NAME, with units. */
static void print_excerpt(const cli_args *args, const ttops_table *rows, const char *const *names)
{
    ttops_table shown = ttops_table_excerpt(rows, names);

    for (size_t column = 0; column < shown.columns.count; column++) {
        if (!ttops_ends_with(names[column], "_ns"))
            continue;
        shown.columns.items[column].name =
            ttops_arena_copy(args->arena, names[column], strlen(names[column]) - strlen("_ns"));
        for (size_t row = 0; row < ttops_table_rows(&shown); row++) {
            const char *cell = ttops_table_cell(&shown, row, column);
            if (cell)
                ttops_table_set(&shown, row, column, ttops_duration_of(strtod(cell, NULL)).text);
        }
    }
    cli_print_table(&shown, 0);
    ttops_table_free(&shown);
}

static void print_answer(const cli_args *args, const ttops_query *query, const ttops_table *rows)
{
    for (size_t i = 0; i < TTOPS_COUNT(excerpts) && !args->json && !args->csv; i++) {
        if (strcmp(excerpts[i].query, query->name) == 0) {
            print_excerpt(args, rows, excerpts[i].columns);
            return;
        }
    }
    cli_print_rows(args, rows);
}

/* --run 7 is run=7, and likewise for the other options that name a sweep run. */
static ttops_status bind_query(const cli_args *args, ttops_query *query, ttops_error *err)
{
    const char **assignments =
        (const char **)ttops_arena_alloc(args->arena, (args->count + args->setting_count) * sizeof *assignments);
    const cli_option *judging = cli_any_given(args, cli_judging_options);
    size_t count = 0;

    if (judging && query->sql)
        return ttops_fail(err, TTOPS_USAGE, "--%s goes with the query findings", judging->name);
    for (size_t i = 1; i < args->count; i++)
        assignments[count++] = args->operands[i];
    for (const cli_option *option = cli_run_options; option->name; option++)
        if (*option->to.text)
            assignments[count++] = ttops_arena_printf(args->arena, "%s=%s", option->name, *option->to.text);
    return ttops_query_bind(query, assignments, count, &cli_chosen.filter, err);
}

static ttops_run_name run_of(const ttops_query *query)
{
    return (ttops_run_name){ttops_query_value(query, "run"), ttops_query_value(query, "contents"),
                            ttops_query_value(query, "branch")};
}

/* Rows from several nights can be put together, so each names its run. */
static void list_findings(const ttops_correlation *judged, ttops_table *rows)
{
    static const ttops_column of_run[] = {{"pipeline_id"}, {"run_contents"}};
    ttops_table findings = {0};

    ttops_tabulate_findings(&judged->verdict, &findings);
    ttops_table_add_columns(rows, of_run, TTOPS_COUNT(of_run));
    ttops_table_add_columns(rows, findings.columns.items, findings.columns.count);
    for (size_t row = 0; row < ttops_table_rows(&findings); row++) {
        for (size_t i = 0; i < TTOPS_COUNT(of_run); i++)
            ttops_table_add(rows, ttops_table_get(&judged->run, 0, of_run[i].name));
        for (size_t i = 0; i < findings.columns.count; i++)
            ttops_table_add(rows, ttops_table_cell(&findings, row, i));
    }
    ttops_table_free(&findings);
}

static ttops_status answer_by_judging(const cli_args *args, const ttops_query *query, ttops_db *db, ttops_table *rows,
                                      ttops_error *err)
{
    cli_choice choice = cli_chosen;
    ttops_correlation judged;

    choice.run = run_of(query);

    ttops_status status = cli_judge(args, &choice, db, &judged, err);
    if (status == TTOPS_OK) {
        list_findings(&judged, rows);
        status = ttops_add_signatures(db, rows, "example_hash", err);
    }
    ttops_correlation_free(&judged);
    return status;
}

static ttops_status check_run(ttops_db *db, const ttops_query *query, ttops_error *err)
{
    ttops_table run = {0};
    ttops_status status = ttops_find_sweep_run(db, run_of(query), &run, err);

    if (status == TTOPS_OK && ttops_table_rows(&run) == 0)
        ttops_notify(&cli_notices, TTOPS_NOTE,
                     "there are no sweep results yet; store some with 'ttops load-results PATH'");
    ttops_table_free(&run);
    return status;
}

static ttops_status answer_by_sql(const cli_args *args, const ttops_query *query, ttops_db *db, ttops_table *rows,
                                  ttops_error *err)
{
    cli_choice choice = cli_chosen;
    ttops_selection selection = {0};

    choice.run = (ttops_run_name){0};

    ttops_status status = cli_select(args, &choice, db, &selection, err);
    if (status == TTOPS_OK && strcmp(query->name, "results") == 0)
        status = check_run(db, query, err);
    if (status == TTOPS_OK)
        status = ttops_query_run(db, query, &selection, rows, err);
    ttops_selection_free(&selection);
    return status;
}

static ttops_status print_query(const cli_args *args, ttops_table *rows, ttops_error *err)
{
    ttops_db *db = NULL;
    ttops_query query;
    ttops_status status = ttops_query_find(args->operands[0], args->arena, &query, err);

    if (status == TTOPS_OK)
        status = bind_query(args, &query, err);
    if (status == TTOPS_OK)
        status = cli_begin(args, TTOPS_DB_READ, &db, err);
    if (status == TTOPS_OK)
        status = (query.sql ? answer_by_sql : answer_by_judging)(args, &query, db, rows, err);
    ttops_db_close(db);
    if (status == TTOPS_OK)
        print_answer(args, &query, rows);
    return status;
}

static ttops_status run_query(const cli_args *args, ttops_error *err)
{
    ttops_table table = {0};
    ttops_status status = (args->count == 0 ? list_queries : print_query)(args, &table, err);

    ttops_table_free(&table);
    return status;
}

const cli_command cli_query = {
    .name = "query",
    .operands = "[NAME [KEY=VALUE...]]",
    .summary = "Run a named query, or list them",
    .details =
        "The options that select configurations go with every query, and those that name a sweep run with results and "
        "findings. A table shows the first 12 digits of a hash; --csv and --json have all of it, and for those two "
        "queries more columns.",
    .example = "ttops query most-executed limit=5 --op linear --where 'arg1.dtype = bfloat8_b'",
    .max_operands = SIZE_MAX,
    .uses_database = true,
    .options = options,
    .run = run_query,
};
