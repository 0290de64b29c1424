#include "tracer/usage/tally.h"

enum { LACKING = '-', PRESENT = '+' };

const ttops_column ttops_count_columns[] = {{"configurations", TTOPS_COLUMN_NUMBER},
                                            {"executions", TTOPS_COLUMN_NUMBER},
                                            {"models", TTOPS_COLUMN_NUMBER},
                                            {"percent", TTOPS_COLUMN_NUMBER}};

void ttops_key_add(ttops_buf *key, const char *text)
{
    ttops_buf_add_char(key, text ? PRESENT : LACKING);
    ttops_buf_add_text(key, text ? text : "");
    ttops_buf_add_char(key, '\0');
}

const char *ttops_key_next(const char **key)
{
    const char *cell = *key;

    *key += strlen(cell) + 1;
    return cell[0] == PRESENT ? cell + 1 : NULL;
}

ttops_status ttops_tally_new(const char *by, ttops_tally **out, ttops_error *err)
{
    ttops_tally *tally = ttops_alloc(1, sizeof *tally);

    *out = NULL;
    if (by && ttops_take_fields(tally, by, err) != TTOPS_OK) {
        ttops_tally_free(tally);
        return err->status;
    }
    tally->doubts = ttops_doubt_fields(tally->fields, tally->field_count);
    *out = tally;
    return TTOPS_OK;
}

bool ttops_tally_needs_arguments(const ttops_tally *tally)
{
    return tally->field_count == 0 || ttops_condition_mentions(tally->doubts, TTOPS_FIELD_ANY) ||
           ttops_condition_mentions(tally->doubts, TTOPS_FIELD_ARGUMENT);
}

ttops_condition *ttops_tally_doubts(ttops_tally *tally)
{
    return tally->doubts;
}

static void count_in(ttops_tally *tally, ttops_group *group, uint32_t number, const ttops_model_use *uses, size_t count)
{
    ttops_usage_counts *counts = &group->counts;

    counts->configurations++;
    group->last_configuration = tally->total.counts.configurations;
    for (size_t i = 0; i < count; i++) {
        const uint32_t member[] = {number, uses[i].model};
        size_t known = ttops_intern_count(&tally->members);

        counts->models += ttops_intern_bytes(&tally->members, member, sizeof member) == known;
        if (__builtin_add_overflow(counts->executions, uses[i].executions, &counts->executions))
            counts->executions = INT64_MAX;
    }
}

void ttops_count_in_group(ttops_tally *tally, const ttops_model_use *uses, size_t count)
{
    uint32_t number = ttops_intern_buf(&tally->keys, &tally->key);

    if (number == tally->groups.count)
        ttops_list_push(&tally->groups, (ttops_group){ttops_intern_text(&tally->keys, number), tally->key.size});
    if (tally->groups.items[number].last_configuration != tally->total.counts.configurations)
        count_in(tally, &tally->groups.items[number], number, uses, count);
}

ttops_status ttops_tally_add(ttops_tally *tally, const ttops_used *used, ttops_error *err)
{
    count_in(tally, &tally->total, TTOPS_NONE, used->uses.items, used->uses.count);
    (void)ttops_intern_string(&tally->operations, used->operation);
    if (ttops_condition_has_doubts(tally->doubts))
        ttops_condition_learn(tally->doubts, used->subject);
    if (tally->field_count > 0)
        return ttops_count_fields(tally, used, err);
    ttops_count_arguments(tally, used);
    return TTOPS_OK;
}

int ttops_by_use(const void *left, const void *right)
{
    const ttops_group *first = left;
    const ttops_group *second = right;

    if (first->counts.executions != second->counts.executions)
        return TTOPS_ORDER(second->counts.executions, first->counts.executions);
    if (first->counts.configurations != second->counts.configurations)
        return TTOPS_ORDER(second->counts.configurations, first->counts.configurations);
    /* Keys have equally many cells, so none is the start of another. */
    return memcmp(first->key, second->key, first->key_size < second->key_size ? first->key_size : second->key_size);
}

static void add_counts(ttops_table *table, const ttops_usage_counts *counts, int64_t all_executions)
{
    ttops_table_add_integer(table, counts->configurations);
    ttops_table_add_integer(table, counts->executions);
    ttops_table_add_integer(table, counts->models);
    ttops_table_printf(table, "%.1f",
                       all_executions > 0 ? 100 * (double)counts->executions / (double)all_executions : 0);
}

ttops_status ttops_tally_finish(ttops_tally *tally, ttops_usage *usage, ttops_error *err)
{
    bool has_fields = tally->field_count > 0;

    if (ttops_check_fields(tally->doubts, err) != TTOPS_OK)
        return err->status;
    usage->total = tally->total.counts;
    for (size_t i = 0; i < ttops_intern_count(&tally->operations); i++)
        ttops_list_push(&usage->operations, ttops_arena_text(&usage->arena, ttops_intern_text(&tally->operations, i)));
    ttops_list_sort(&usage->operations, ttops_by_name);

    (has_fields ? ttops_arrange_fields : ttops_arrange_arguments)(tally, &usage->groups);
    ttops_table_add_columns(&usage->groups, ttops_count_columns, TTOPS_COUNT(ttops_count_columns));
    for (size_t i = 0; i < tally->groups.count; i++) {
        (has_fields ? ttops_add_field_cells : ttops_add_argument_cells)(tally, &tally->groups.items[i], &usage->groups);
        add_counts(&usage->groups, &tally->groups.items[i].counts, usage->total.executions);
    }
    return TTOPS_OK;
}

void ttops_tally_free(ttops_tally *tally)
{
    if (!tally)
        return;
    ttops_condition_free(tally->doubts);
    ttops_list_free(&tally->groups);
    ttops_intern_free(&tally->keys);
    ttops_intern_free(&tally->members);
    ttops_intern_free(&tally->operations);
    ttops_intern_free(&tally->names);
    ttops_buf_free(&tally->key);
    for (size_t i = 0; i < TTOPS_COUNT(tally->values); i++)
        ttops_list_free(&tally->values[i]);
    ttops_arena_free(&tally->arena);
    free(tally);
}

void ttops_usage_free(ttops_usage *usage)
{
    ttops_list_free(&usage->operations);
    ttops_table_free(&usage->groups);
    ttops_arena_free(&usage->arena);
}
