#include "cli/database/database.h"
#include "cli/output/output.h"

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

static ttops_status print_query(const cli_args *args, ttops_table *rows, ttops_error *err)
{
    ttops_db *db = NULL;
    ttops_query query;
    ttops_status status = ttops_query_find(args->operands[0], args->arena, &query, err);

    if (status == TTOPS_OK)
        status = ttops_query_bind(&query, args->operands + 1, args->count - 1, err);
    if (status == TTOPS_OK)
        status = cli_begin(args, TTOPS_DB_READ, &db, err);
    if (status == TTOPS_OK)
        status = ttops_query_run(db, &query, rows, err);
    ttops_db_close(db);
    if (status == TTOPS_OK)
        cli_print_rows(args, rows);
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
    .details = "A table shows the first 12 digits of a hash; --csv and --json have all of it.",
    .example = "ttops query models-using op=rms_norm memory_layout=width_sharded",
    .max_operands = SIZE_MAX,
    .uses_database = true,
    .options = cli_csv_option,
    .run = run_query,
};
