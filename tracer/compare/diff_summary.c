#include "tracer/compare/compare.h"

ttops_status ttops_diff_by_operation(const ttops_diff *diff, ttops_table *table, ttops_error *err)
{
    const ttops_change *changes = diff->changes.items;

    ttops_table_add_column(table, "operation", TTOPS_COLUMN_TEXT);
    for (ttops_change_kind kind = 0; kind < TTOPS_CHANGE_NONE; kind++)
        ttops_table_add_column(table, ttops_change_kind_name(kind), TTOPS_COLUMN_NUMBER);

    for (size_t i = 0; i < diff->changes.count;) {
        const char *operation = changes[i].operation;
        int64_t totals[TTOPS_CHANGE_NONE] = {0};
        for (; i < diff->changes.count && strcmp(changes[i].operation, operation) == 0; i++)
            totals[changes[i].kind]++;
        ttops_table_add(table, operation);
        for (ttops_change_kind kind = 0; kind < TTOPS_CHANGE_NONE; kind++)
            ttops_table_add_integer(table, totals[kind]);
    }
    return ttops_table_status(table, err);
}

/* At first one changed value; after folding, all those of an argument. */
typedef struct {
    const char *operation, *argument, *path;
    int64_t configurations;
} tally;

typedef TTOPS_LIST(tally) tallies;

static int argument_order(const tally *first, const tally *second)
{
    int order = strcmp(first->operation, second->operation);

    return order != 0 ? order : strcmp(first->argument, second->argument);
}

static int by_argument_then_path(const void *left, const void *right)
{
    int order = argument_order(left, right);

    return order != 0 ? order : strcmp(((const tally *)left)->path, ((const tally *)right)->path);
}

static int most_first(const void *left, const void *right)
{
    int order = TTOPS_ORDER(((const tally *)right)->configurations, ((const tally *)left)->configurations);

    return order != 0 ? order : argument_order(left, right);
}

static bool list_values(const ttops_diff *diff, tallies *list)
{
    for (size_t i = 0; i < diff->changes.count; i++) {
        const ttops_change *change = &diff->changes.items[i];
        const char *last = NULL;

        for (size_t j = 0; j < change->values.count; j++) {
            const ttops_value_change *value = &diff->values.items[change->values.first + j];
            bool is_first = ttops_text_order(value->argument, last) != 0; /* a configuration counts once */
            if (!ttops_list_push(list, (tally){change->operation, value->argument, value->path, is_first}))
                return false;
            last = value->argument;
        }
    }
    return true;
}

static void fold_by_argument(tallies *list)
{
    tally *items = list->items;
    size_t kept = 0;

    ttops_list_sort(list, by_argument_then_path);
    for (size_t i = 0; i < list->count;) {
        tally sum = {items[i].operation, items[i].argument};
        size_t longest_run = 0;

        for (size_t start = i; i < list->count && argument_order(&items[i], &sum) == 0; i++) {
            if (strcmp(items[i].path, items[start].path) != 0)
                start = i;
            if (i - start + 1 > longest_run) {
                longest_run = i - start + 1;
                sum.path = items[i].path;
            }
            sum.configurations += items[i].configurations;
        }
        items[kept++] = sum;
    }
    list->count = kept;
}

ttops_status ttops_diff_by_argument(const ttops_diff *diff, size_t limit, ttops_table *table, size_t *total,
                                    ttops_error *err)
{
    tallies list = {0};
    bool listed = list_values(diff, &list);

    fold_by_argument(&list);
    ttops_list_sort(&list, most_first);
    *total = list.count;

    ttops_table_add_column(table, "operation", TTOPS_COLUMN_TEXT);
    ttops_table_add_column(table, "argument", TTOPS_COLUMN_TEXT);
    ttops_table_add_column(table, "configurations", TTOPS_COLUMN_NUMBER);
    ttops_table_add_column(table, "mostly", TTOPS_COLUMN_TEXT);
    for (size_t i = 0; i < list.count && i < limit; i++) {
        ttops_table_add(table, list.items[i].operation);
        ttops_table_add(table, list.items[i].argument);
        ttops_table_add_integer(table, list.items[i].configurations);
        ttops_table_add(table, list.items[i].path);
    }
    ttops_list_free(&list);
    return listed ? ttops_table_status(table, err) : ttops_fail_memory(err);
}
