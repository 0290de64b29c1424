#include "cli/answers/profile_view.h"

#include <inttypes.h>
#include <math.h>

#include "sweep/verdict/verdict.h"

enum { PARTS_IN_DETAIL = 3, BAR_WIDTH = 20 };

#define RIGHT(name)               \
    {                             \
        name, TTOPS_COLUMN_NUMBER \
    }

typedef struct {
    const ttops_profile *profile;
    const cli_profile_style *style;
    cli_page *page;
    ttops_arena texts;
} view;

/* Words. */

static const char *duration(view *self, double ns)
{
    return ttops_arena_text(&self->texts, ttops_duration_of(ns).text);
}

static const char *time_of(view *self, const ttops_cost *cost)
{
    return cost->untimed_configurations < cost->configurations ? duration(self, cost->total_ns) : NULL;
}

/* Something is never rounded to nothing, nor nearly all to all. */
static const char *share(view *self, double percent)
{
    const double least = 0.1;

    if (percent > 0 && percent < 100)
        percent = fmin(fmax(percent, least), 100 - least);
    return ttops_arena_printf(&self->texts, "%.1f%%", percent);
}

static const char *change_of(view *self, const ttops_cost *cost)
{
    if (cost->compared == 0)
        return NULL;
    return ttops_arena_printf(&self->texts, "%s%s (%+.1f%%)", cost->change_ns >= 0 ? "+" : "",
                              duration(self, cost->change_ns), ttops_percent_of(cost->change_ns, cost->baseline_ns));
}

/* The table has the first of `count` rows. */
static void add_list(view *self, const char *title, ttops_table *table, size_t count)
{
    size_t rows = ttops_table_rows(table);

    if (rows == 0) {
        ttops_table_free(table);
        return;
    }
    if (rows < count)
        cli_page_add(self->page, CLI_BLOCK_CAPTION, "%s (%zu of %zu)", title, rows, count);
    else
        cli_page_add(self->page, CLI_BLOCK_CAPTION, "%s", title);
    cli_page_add_table(self->page, table);
}

static void add_bar_column(const view *self, ttops_table *table)
{
    if (self->style->has_bars)
        ttops_table_add_column(table, "", TTOPS_COLUMN_TEXT);
}

static void add_bar(const view *self, ttops_table *table, double ns, double longest)
{
    ttops_buf bar = {0};

    if (!self->style->has_bars)
        return;
    for (long left = lround(ttops_percent_of(ns, longest) * BAR_WIDTH / 100); left > 0; left--)
        ttops_buf_add_char(&bar, '#');
    ttops_table_add_buf(table, &bar);
}

/* Sums: of models, and of operations. */

static void add_sum_columns(const view *self, ttops_table *table)
{
    static const ttops_column columns[] = {RIGHT("executions"), RIGHT("untimed"), RIGHT("time")};

    ttops_table_add_columns(table, columns, TTOPS_COUNT(columns));
    if (ttops_profile_has_baseline(self->profile))
        ttops_table_add_column(table, "change", TTOPS_COLUMN_NUMBER);
}

static void add_sum(view *self, ttops_table *table, const ttops_cost *cost)
{
    ttops_table_add_integer(table, cost->executions);
    ttops_table_add(table, share(self, ttops_untimed_percent(cost)));
    ttops_table_add(table, time_of(self, cost));
    if (ttops_profile_has_baseline(self->profile))
        ttops_table_add(table, change_of(self, cost));
}

static void add_models(view *self)
{
    const ttops_profile_part *parts = self->profile->parts.items;
    ttops_table table = {0};

    ttops_table_add_column(&table, "model", TTOPS_COLUMN_TEXT);
    ttops_table_add_column(&table, "hardware", TTOPS_COLUMN_TEXT);
    add_sum_columns(self, &table);
    add_bar_column(self, &table);
    for (size_t i = 0; i < self->profile->parts.count && i < self->style->limit; i++) {
        ttops_table_add(&table, parts[i].model);
        ttops_table_add(&table, parts[i].hardware);
        add_sum(self, &table, &parts[i].cost);
        add_bar(self, &table, parts[i].cost.total_ns, parts[0].cost.total_ns);
    }
    add_list(self, "Models", &table, self->profile->parts.count);
}

static void add_operations(view *self, const ttops_profile_part *part)
{
    const ttops_profile_operation *operations = part->operations.items;
    ttops_table table = {0};

    ttops_table_add_column(&table, "operation", TTOPS_COLUMN_TEXT);
    add_sum_columns(self, &table);
    ttops_table_add_column(&table, "share", TTOPS_COLUMN_NUMBER);
    add_bar_column(self, &table);
    for (size_t i = 0; i < part->operations.count && i < self->style->limit; i++) {
        const ttops_cost *cost = &operations[i].cost;

        ttops_table_add(&table, operations[i].name);
        add_sum(self, &table, cost);
        ttops_table_add(&table,
                        cost->total_ns > 0 ? share(self, ttops_percent_of(cost->total_ns, part->cost.total_ns)) : NULL);
        add_bar(self, &table, cost->total_ns, operations[0].cost.total_ns);
    }
    add_list(self, "Operations", &table, part->operations.count);
}

/* Lists of configurations. */

typedef struct {
    const ttops_profile_entry *entry;
    ttops_cost cost;
    double weight;
} ranked;

typedef struct {
    const char *title;
    double (*weigh)(const ranked *item); /* negative for what does not belong */
    void (*add_cells)(view *self, ttops_table *table, const ranked *item);
    ttops_column columns[8]; /* after the hash and the operation, up to one without a name */
    bool has_bars;
} listing;

static double weigh_time(const ranked *item)
{
    return item->entry->timing.ns > 0 ? item->cost.total_ns : -1;
}

static void add_time(view *self, ttops_table *table, const ranked *item)
{
    ttops_table_add_integer(table, item->entry->executions);
    ttops_table_add(table, duration(self, item->entry->timing.ns));
    ttops_table_add(table, duration(self, item->cost.total_ns));
    ttops_table_add(table, item->entry->timing.run);
}

static double weigh_saving(const ranked *item)
{
    return item->entry->roofline ? item->cost.saving_ns : -1;
}

static void add_roofline(view *self, ttops_table *table, const ranked *item)
{
    const ttops_roofline *roofline = item->entry->roofline;

    ttops_table_printf(table, "%s%s", roofline->fidelity, roofline->assumes_fidelity ? "?" : "");
    ttops_table_printf(table, "%" PRId64 "%s", roofline->cores, roofline->assumes_cores ? "?" : "");
    ttops_table_printf(table, "%.1f%%", roofline->dram_percent);
    ttops_table_printf(table, "%.1f%%", roofline->flops_percent);
    ttops_table_add(table, roofline->bound);
    ttops_table_add(table, duration(self, item->cost.saving_ns));
}

static double weigh_loss(const ranked *item)
{
    return item->cost.change_ns > 0 ? item->cost.change_ns : -1;
}

static double weigh_gain(const ranked *item)
{
    return item->cost.change_ns < 0 ? -item->cost.change_ns : -1;
}

static void add_change(view *self, ttops_table *table, const ranked *item)
{
    ttops_table_add_integer(table, item->entry->executions);
    ttops_table_add(table, duration(self, item->entry->baseline_ns));
    ttops_table_add(table, duration(self, item->entry->timing.ns));
    ttops_table_add(table, change_of(self, &item->cost));
}

static double weigh_untimed(const ranked *item)
{
    return item->entry->timing.ns > 0 ? -1 : (double)item->entry->executions;
}

static void add_untimed(view *self, ttops_table *table, const ranked *item)
{
    ttops_table_add_integer(table, item->entry->executions);
}

static const listing listings[] = {
    {"Lost", weigh_loss, add_change, {RIGHT("executions"), RIGHT("before"), RIGHT("now"), RIGHT("change")}},
    {"Gained", weigh_gain, add_change, {RIGHT("executions"), RIGHT("before"), RIGHT("now"), RIGHT("change")}},
    {"Configurations", weigh_time, add_time, {RIGHT("executions"), RIGHT("each"), RIGHT("time"), {"run"}}, true},
    {"Matmuls, by the time that reaching the nearer peak would save",
     weigh_saving,
     add_roofline,
     {{"fidelity"}, RIGHT("cores"), RIGHT("dram"), RIGHT("flops"), {"bound"}, RIGHT("saving")}},
    {"Without a timing", weigh_untimed, add_untimed, {RIGHT("executions")}},
};

static int heaviest_first(const void *first, const void *second)
{
    const ranked *left = first;
    const ranked *right = second;
    int order = TTOPS_ORDER(right->weight, left->weight);

    return order != 0 ? order : TTOPS_ORDER(left->entry, right->entry);
}

static void add_listing(view *self, const ttops_profile_part *part, const listing *list)
{
    TTOPS_LIST(ranked) items = {0};
    ttops_table table = {0};

    for (size_t i = 0; i < part->cost.configurations; i++) {
        ranked item = {&part->entries[i], ttops_cost_of(&part->entries[i])};

        item.weight = list->weigh(&item);
        if (item.weight >= 0)
            ttops_list_push(&items, item);
    }
    ttops_list_sort(&items, heaviest_first);

    ttops_table_add_column(&table, "config_hash", TTOPS_COLUMN_HASH);
    ttops_table_add_column(&table, "operation", TTOPS_COLUMN_TEXT);
    for (const ttops_column *column = list->columns; column->name; column++)
        ttops_table_add_columns(&table, column, 1);
    if (list->has_bars)
        add_bar_column(self, &table);
    for (size_t i = 0; i < items.count && i < self->style->limit; i++) {
        const ranked *item = &items.items[i];

        ttops_table_add(&table, item->entry->hash);
        ttops_table_add(&table, item->entry->family);
        list->add_cells(self, &table, item);
        if (list->has_bars)
            add_bar(self, &table, item->weight, items.items[0].weight);
    }
    add_list(self, list->title, &table, items.count);
    ttops_list_free(&items);
}

static void add_part(view *self, const ttops_profile_part *part)
{
    const ttops_cost *cost = &part->cost;
    const char *time = time_of(self, cost);

    cli_page_add(self->page, CLI_BLOCK_HEADING, "%s on %s: %s, with %s of %" PRId64 " execution%s untimed", part->model,
                 part->hardware ? part->hardware : "unknown hardware", time ? time : "no time",
                 share(self, ttops_untimed_percent(cost)), cost->executions, ttops_plural((uint64_t)cost->executions));
    if (cost->compared > 0)
        cli_page_add(self->page, CLI_BLOCK_LINE,
                     "Against the baseline: %s, over the %zu configuration%s that both have timed",
                     change_of(self, cost), cost->compared, ttops_plural(cost->compared));
    else if (ttops_profile_has_baseline(self->profile))
        cli_page_add(self->page, CLI_BLOCK_LINE, "Against the baseline: no configuration has a timing in both");
    add_operations(self, part);
    for (size_t i = 0; i < TTOPS_COUNT(listings); i++)
        add_listing(self, part, &listings[i]);
}

static void add_title(view *self)
{
    const char *run = ttops_table_get(&self->profile->run, 0, "pipeline_id");
    const char *branch = ttops_table_get(&self->profile->run, 0, "git_branch");
    const char *baseline = ttops_table_get(&self->profile->baseline, 0, "pipeline_id");

    cli_page_add(self->page, CLI_BLOCK_TITLE, "Estimated kernel time%s%s%s%s%s%s", run ? " as of run " : "",
                 run ? run : "", branch ? " on " : "", branch ? branch : "", baseline ? ", against run " : "",
                 baseline ? baseline : "");
}

void cli_compose_profile(const ttops_profile *profile, const cli_profile_style *style, cli_page *page)
{
    view self = {profile, style, page};
    size_t count = profile->parts.count;
    size_t shown = 0;

    if (count > 0)
        add_title(&self);
    if (count > 1)
        add_models(&self);
    for (; shown < count; shown++) {
        const ttops_profile_part *part = &profile->parts.items[shown];

        if (count > 1 && !style->details_all && (shown == PARTS_IN_DETAIL || part->cost.total_ns <= 0))
            break;
        add_part(&self, part);
    }
    if (shown < count)
        cli_page_add(page, CLI_BLOCK_LINE, "For the details of another model, name it: ttops profile MODEL");
    ttops_arena_free(&self.texts);
}
