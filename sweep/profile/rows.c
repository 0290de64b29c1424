/* A profile as flat rows, for programs. */
#include <math.h>

#include "sweep/profile/profile.h"

#define NUMBER(name)              \
    {                             \
        name, TTOPS_COLUMN_NUMBER \
    }

static const ttops_column place_columns[] = {{"model"}, {"hardware"}};
static const ttops_column time_columns[] = {NUMBER("total_ns"), NUMBER("time_percent"), NUMBER("saving_ns"),
                                            NUMBER("baseline_total_ns"), NUMBER("change_ns")};
static const ttops_column count_columns[] = {NUMBER("configurations"), NUMBER("untimed_configurations"),
                                             NUMBER("executions"), NUMBER("untimed_executions"),
                                             NUMBER("untimed_percent")};
static const ttops_column entry_columns[] = {{"operation"},        {"config_hash", TTOPS_COLUMN_HASH},
                                             NUMBER("executions"), NUMBER("duration_ns"),
                                             {"timed_in"},         NUMBER("baseline_duration_ns")};
static const ttops_column roofline_columns[] = {
    NUMBER("dram_percent"), NUMBER("flops_percent"), {"bound"},  NUMBER("batch"), NUMBER("m"), NUMBER("k"), NUMBER("n"),
    {"fidelity"},           NUMBER("cores"),         {"assumed"}};

/* To a thousandth. Most are whole, and those are written much faster as integers. */
static void add_number(ttops_table *table, bool is_known, double value)
{
    const double largest_exact = 0x1p53;

    if (!is_known)
        ttops_table_add(table, NULL);
    else if (fabs(value) < largest_exact && value == trunc(value))
        ttops_table_add_integer(table, (int64_t)value);
    else
        ttops_table_printf(table, "%.3f", value);
}

static void add_place(ttops_table *table, const ttops_profile_part *part)
{
    ttops_table_add(table, part->model);
    ttops_table_add(table, part->hardware);
}

static void add_times(ttops_table *table, const ttops_cost *cost, const ttops_profile_part *part, bool has_saving)
{
    bool is_timed = cost->untimed_configurations < cost->configurations;

    add_number(table, is_timed, cost->total_ns);
    add_number(table, is_timed, ttops_percent_of(cost->total_ns, part->cost.total_ns));
    add_number(table, has_saving, round(cost->saving_ns));
    add_number(table, cost->compared > 0, cost->baseline_ns);
    add_number(table, cost->compared > 0, cost->change_ns);
}

static void add_sum(ttops_table *table, const ttops_cost *cost, const ttops_profile_part *part)
{
    ttops_table_add_integer(table, (int64_t)cost->configurations);
    ttops_table_add_integer(table, (int64_t)cost->untimed_configurations);
    ttops_table_add_integer(table, cost->executions);
    ttops_table_add_integer(table, cost->untimed_executions);
    add_number(table, true, ttops_untimed_percent(cost));
    add_times(table, cost, part, true);
}

static void add_roofline(ttops_table *table, const ttops_roofline *roofline)
{
    static const char *const assumptions[2][2] = {{NULL, "fidelity"}, {"cores", "cores and fidelity"}};

    if (!roofline) {
        for (size_t i = 0; i < TTOPS_COUNT(roofline_columns); i++)
            ttops_table_add(table, NULL);
        return;
    }
    add_number(table, true, roofline->dram_percent);
    add_number(table, true, roofline->flops_percent);
    ttops_table_add(table, roofline->bound);
    ttops_table_add_integer(table, roofline->batch);
    ttops_table_add_integer(table, roofline->m);
    ttops_table_add_integer(table, roofline->k);
    ttops_table_add_integer(table, roofline->n);
    ttops_table_add(table, roofline->fidelity);
    ttops_table_add_integer(table, roofline->cores);
    ttops_table_add(table, assumptions[roofline->assumes_cores][roofline->assumes_fidelity]);
}

static void add_entry(ttops_table *table, const ttops_profile_entry *entry, const ttops_profile_part *part)
{
    ttops_cost cost = ttops_cost_of(entry);

    add_place(table, part);
    ttops_table_add(table, entry->operation);
    ttops_table_add(table, entry->hash);
    ttops_table_add_integer(table, entry->executions);
    add_number(table, entry->timing.ns > 0, entry->timing.ns);
    ttops_table_add(table, entry->timing.run);
    add_number(table, entry->baseline_ns > 0, entry->baseline_ns);
    add_times(table, &cost, part, entry->roofline);
    add_roofline(table, entry->roofline);
}

void ttops_tabulate_profile(const ttops_profile *profile, ttops_table *table)
{
    ttops_table_add_columns(table, place_columns, TTOPS_COUNT(place_columns));
    ttops_table_add_columns(table, entry_columns, TTOPS_COUNT(entry_columns));
    ttops_table_add_columns(table, time_columns, TTOPS_COUNT(time_columns));
    ttops_table_add_columns(table, roofline_columns, TTOPS_COUNT(roofline_columns));
    for (size_t i = 0; i < profile->parts.count; i++) {
        const ttops_profile_part *part = &profile->parts.items[i];

        for (size_t entry = 0; entry < part->cost.configurations; entry++)
            add_entry(table, &part->entries[entry], part);
    }
}

static void tabulate_models(const ttops_profile *profile, ttops_table *table)
{
    ttops_table_add_columns(table, place_columns, TTOPS_COUNT(place_columns));
    ttops_table_add_columns(table, count_columns, TTOPS_COUNT(count_columns));
    ttops_table_add_columns(table, time_columns, TTOPS_COUNT(time_columns));
    for (size_t i = 0; i < profile->parts.count; i++) {
        const ttops_profile_part *part = &profile->parts.items[i];

        add_place(table, part);
        add_sum(table, &part->cost, part);
    }
}

static void tabulate_operations(const ttops_profile *profile, ttops_table *table)
{
    ttops_table_add_columns(table, place_columns, TTOPS_COUNT(place_columns));
    ttops_table_add_column(table, "operation", TTOPS_COLUMN_TEXT);
    ttops_table_add_columns(table, count_columns, TTOPS_COUNT(count_columns));
    ttops_table_add_columns(table, time_columns, TTOPS_COUNT(time_columns));
    for (size_t i = 0; i < profile->parts.count; i++) {
        const ttops_profile_part *part = &profile->parts.items[i];

        for (size_t operation = 0; operation < part->operations.count; operation++) {
            add_place(table, part);
            ttops_table_add(table, part->operations.items[operation].name);
            add_sum(table, &part->operations.items[operation].cost, part);
        }
    }
}

void ttops_json_add_profile_sums(ttops_json_writer *out, const ttops_profile *profile)
{
    static const struct {
        const char *key;
        void (*tabulate)(const ttops_profile *profile, ttops_table *table);
    } lists[] = {{"models", tabulate_models}, {"operations", tabulate_operations}};

    ttops_json_add_row(out, "run", &profile->run, 0);
    ttops_json_add_row(out, "baseline", &profile->baseline, 0);
    for (size_t i = 0; i < TTOPS_COUNT(lists); i++) {
        ttops_table table = {0};

        lists[i].tabulate(profile, &table);
        ttops_json_add_rows(out, lists[i].key, &table);
        ttops_table_free(&table);
    }
}
