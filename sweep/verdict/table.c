/* Findings as rows, for a spreadsheet. */
#include "sweep/verdict/verdict.h"

#define NUMBER TTOPS_COLUMN_NUMBER
#define JSON TTOPS_COLUMN_JSON

/* clang-format off */
static const ttops_column columns[] = {
    {"id"}, {"kind"}, {"state"}, {"counts", JSON}, {"summary"}, {"where"}, {"last_good_sha"}, {"first_bad_sha"},
    {"last_good_run"}, {"first_run"}, {"error"}, {"runner"}, {"metric"}, {"before", NUMBER}, {"now", NUMBER},
    {"executions", NUMBER}, {"time_lost_ns", NUMBER}, {"models", JSON}, {"reason"}, {"until"}, {"tests", NUMBER},
    {"example_test"}, {"example_hash"}, {"operations", JSON},
};
/* clang-format on */

static void add_texts(ttops_table *table, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ttops_table_add(table, texts[i]);
}

#define ADD_TEXTS(table, ...) \
    add_texts(table, (const char *[]){__VA_ARGS__}, TTOPS_COUNT(((const char *[]){__VA_ARGS__})))

static void add_number(ttops_table *table, bool applies, double number)
{
    if (applies)
        ttops_table_printf(table, "%.6g", number);
    else
        ttops_table_add(table, NULL);
}

static void add_row(ttops_table *table, const ttops_finding *finding)
{
    ttops_json_writer models = {0};
    ttops_json_writer operations = {0};
    ttops_buf gist = {0};

    ttops_json_begin_array(&models, NULL);
    for (size_t i = 0; i < finding->models.count; i++)
        ttops_json_add_string(&models, NULL, finding->models.items[i].name);
    ttops_json_add_strings(&operations, NULL, finding->operations.items, finding->operations.count);
    ttops_finding_gist(&gist, finding);

    ADD_TEXTS(table, finding->id.text, ttops_finding_kind_name(finding->kind), ttops_finding_state_name(finding->state),
              ttops_finding_counts(finding) ? "true" : "false", ttops_buf_text(&gist), finding->where,
              finding->last_good_sha, finding->first_bad_sha, finding->last_good_run, finding->first_run,
              finding->error, finding->runner, finding->metric);
    add_number(table, finding->metric, finding->before);
    add_number(table, finding->metric, finding->now);
    ttops_table_add_integer(table, finding->executions);
    add_number(table, finding->kind == TTOPS_SLOWDOWN, finding->time_lost_ns);
    ADD_TEXTS(table, ttops_json_finish(&models), finding->reason, finding->until);
    ttops_table_add_integer(table, (int64_t)finding->tests);
    ADD_TEXTS(table, finding->example.name, finding->example.hash, ttops_json_finish(&operations));
    ttops_buf_free(&models.text);
    ttops_buf_free(&operations.text);
    ttops_buf_free(&gist);
}

void ttops_tabulate_findings(const ttops_verdict *verdict, ttops_table *table)
{
    ttops_table_add_columns(table, columns, TTOPS_COUNT(columns));
    for (size_t i = 0; i < verdict->findings.count; i++)
        add_row(table, &verdict->findings.items[i]);
}
