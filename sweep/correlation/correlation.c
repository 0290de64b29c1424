#include "sweep/correlation/correlation.h"

#include <stdio.h>

#include "base/json/json.h"

#define TEXT(name)              \
    {                           \
        name, TTOPS_COLUMN_TEXT \
    }
#define NUMBER(name)              \
    {                             \
        name, TTOPS_COLUMN_NUMBER \
    }
#define LIST(name)              \
    {                           \
        name, TTOPS_COLUMN_JSON \
    }

#define COUNTS                                                                                              \
    NUMBER("configurations"), NUMBER("passed"), NUMBER("failed"), NUMBER("skipped"), NUMBER("never_run"),   \
        NUMBER("coverage"), NUMBER("executions"), NUMBER("passed_executions"), NUMBER("failed_executions"), \
        NUMBER("skipped_executions"), NUMBER("never_run_executions"), NUMBER("weighted_coverage")
#define TEST TEXT("test"), TEXT("hash"), TEXT("config_hash"), TEXT("operation"), TEXT("card_type"), LIST("models")
#define PAIRING TEXT("suite"), TEXT("runner_card"), TEXT("run_before")
#define CONFIGURATION                                                                                              \
    TEXT("operation"), TEXT("config_hash"), TEXT("hardware"), TEXT("mesh"), NUMBER("executions"), TEXT("outcome"), \
        LIST("models")

static const struct {
    const char *name;
    ttops_column columns[15]; /* up to a null name */
} sections[TTOPS_SECTIONS] = {
    {"results",
     {NUMBER("results"), NUMBER("passed"), NUMBER("failed"), NUMBER("skipped"), NUMBER("matched_current"),
      NUMBER("matched_previous"), NUMBER("ambiguous"), NUMBER("unknown"), NUMBER("retried"), NUMBER("compared")}},
    {"coverage", {TEXT("dimension"), TEXT("name"), COUNTS}},
    {"new_failures", {TEST, TEXT("status"), TEXT("error"), PAIRING}},
    {"slowdowns", {TEST, TEXT("metric"), NUMBER("duration_before"), NUMBER("duration"), NUMBER("slowdown"), PAIRING}},
    {"missing", {TEST, TEXT("status"), PAIRING}},
    {"fixes", {TEST, TEXT("status_before"), PAIRING}},
    {"failures",
     {TEXT("error"), NUMBER("tests"), NUMBER("configurations"), LIST("operations"), LIST("models"),
      TEXT("example_test"), TEXT("example_hash")}},
    {"untested", {CONFIGURATION}},
    {"heat_map", {TEXT("model"), TEXT("operation"), COUNTS}},
    {"configurations", {CONFIGURATION, TEXT("error")}},
};

const char *ttops_section_name(ttops_section section)
{
    return sections[section].name;
}

ttops_section ttops_section_named(const char *name)
{
    ttops_section section = 0;

    while (section < TTOPS_SECTIONS && strcmp(sections[section].name, name) != 0)
        section++;
    return section;
}

void ttops_correlation_init(ttops_correlation *correlation, double slowdown, bool for_report)
{
    *correlation = (ttops_correlation){.for_report = for_report};
    (void)snprintf(correlation->slowdown, sizeof correlation->slowdown, "%.15g", slowdown);
    for (ttops_section section = 0; section < TTOPS_SECTIONS; section++)
        for (const ttops_column *column = sections[section].columns; column->name; column++)
            ttops_table_add_column(&correlation->sections[section], column->name, column->kind);
}

void ttops_correlation_add(ttops_correlation *correlation, ttops_section section, const ttops_json *item)
{
    ttops_table *table = &correlation->sections[section];

    for (const ttops_column *column = sections[section].columns; column->name; column++) {
        const ttops_json *value = ttops_json_get(item, column->name);
        ttops_buf list = {0};

        if (ttops_json_is_container(value)) {
            ttops_json_write(&list, value, TTOPS_JSON_COMPACT);
            ttops_table_add_buf(table, &list);
        } else {
            ttops_table_add(table, ttops_json_is_unset(value) ? NULL : value->text);
        }
    }
}

size_t ttops_correlation_regressions(const ttops_correlation *correlation)
{
    size_t count = 0;

    for (ttops_section section = TTOPS_SECTION_NEW_FAILURES; section <= TTOPS_SECTION_MISSING; section++)
        count += ttops_table_rows(&correlation->sections[section]);
    return count;
}

static void put_coverage(ttops_buf *out, const ttops_table *coverage)
{
    static const char *const dimensions[][2] = {
        {"model", "by_model"}, {"operation", "by_operation"}, {"hardware", "by_hardware"}};

    ttops_table_put_row(out, "total", coverage, 0);
    for (size_t i = 0; i < TTOPS_COUNT(dimensions); i++) {
        ttops_json_put_raw(out, dimensions[i][1], "[");
        for (size_t row = 0; row < ttops_table_rows(coverage); row++)
            if (strcmp(ttops_table_get(coverage, row, "dimension"), dimensions[i][0]) == 0)
                ttops_table_put_row(out, NULL, coverage, row);
        ttops_buf_add_char(out, ']');
    }
}

void ttops_correlation_put_members(ttops_buf *out, const ttops_correlation *correlation)
{
    ttops_section end = correlation->for_report ? TTOPS_SECTIONS : TTOPS_SECTION_HEAT_MAP;

    ttops_table_put_row(out, "run", &correlation->run, 0);
    ttops_table_put_row(out, "baseline", &correlation->baseline, 0);
    ttops_json_put_raw(out, "slowdown_threshold", correlation->slowdown);
    ttops_table_put_row(out, "results", &correlation->sections[TTOPS_SECTION_RESULTS], 0);
    put_coverage(out, &correlation->sections[TTOPS_SECTION_COVERAGE]);
    for (ttops_section section = TTOPS_SECTION_NEW_FAILURES; section < end; section++)
        ttops_table_put_json(out, sections[section].name, &correlation->sections[section]);
    if (correlation->for_report)
        ttops_table_put_json(out, "history", &correlation->history);
}

void ttops_correlation_free(ttops_correlation *correlation)
{
    ttops_table_free(&correlation->run);
    ttops_table_free(&correlation->baseline);
    for (ttops_section section = 0; section < TTOPS_SECTIONS; section++)
        ttops_table_free(&correlation->sections[section]);
    ttops_table_free(&correlation->history);
}
