/* Grouping by the fields that were asked for. A configuration counts in each combination of its values. */
#include "tracer/usage/tally.h"

static ttops_status take_field(ttops_tally *tally, const char *text, ttops_error *err)
{
    if (tally->field_count == TTOPS_MAX_USAGE_FIELDS)
        return ttops_fail(err, TTOPS_USAGE, "cannot group by more than %d fields", TTOPS_MAX_USAGE_FIELDS);
    for (size_t i = 0; i < TTOPS_COUNT(ttops_count_columns); i++)
        if (strcmp(text, ttops_count_columns[i].name) == 0)
            return ttops_fail(err, TTOPS_USAGE, "cannot group by '%s', which is counted for every group", text);
    for (size_t i = 0; i < tally->field_count; i++)
        if (strcmp(text, tally->fields[i].text) == 0)
            return ttops_fail(err, TTOPS_USAGE, "cannot group by '%.200s' twice", text);
    return ttops_field_parse(&tally->arena, text, &tally->fields[tally->field_count++], err);
}

ttops_status ttops_take_fields(ttops_tally *tally, const char *list, ttops_error *err)
{
    ttops_span field;

    for (ttops_span rest = ttops_span_of(list); ttops_span_split(&rest, ',', &field);) {
        field = ttops_span_trim(field);
        if (take_field(tally, ttops_arena_copy(&tally->arena, field.data, field.size), err) != TTOPS_OK)
            return err->status;
    }
    return TTOPS_OK;
}

static int by_spelling(const void *left, const void *right)
{
    return strcmp(ttops_value_shown(left), ttops_value_shown(right));
}

static void drop_repeats(ttops_values *values)
{
    size_t kept = 0;

    ttops_list_sort(values, by_spelling);
    for (size_t i = 0; i < values->count; i++)
        if (kept == 0 || by_spelling(&values->items[kept - 1], &values->items[i]) != 0)
            values->items[kept++] = values->items[i];
    values->count = kept;
}

/* Leaves at least one value, which has no text if the field is lacking. Models are left to count_combinations(). */
static void find_values(const ttops_field *field, const ttops_used *used, ttops_values *values)
{
    values->count = 0;
    if (field->kind == TTOPS_FIELD_OP)
        ttops_list_push(values, (ttops_value){used->operation});
    else if (field->kind != TTOPS_FIELD_MODEL)
        ttops_field_values(field, used->subject, values);
    drop_repeats(values);
    if (values->count == 0)
        ttops_list_push(values, (ttops_value){0});
}

/* Continues the key from field number `at`. The group of a model has only that model's executions. */
static void count_combinations(ttops_tally *tally, size_t at, const ttops_model_use *uses, size_t count)
{
    if (at == tally->field_count) {
        ttops_count_in_group(tally, uses, count);
        return;
    }

    const ttops_values *values = &tally->values[at];
    bool by_model = tally->fields[at].kind == TTOPS_FIELD_MODEL && count > 0;
    size_t size = tally->key.size;
    for (size_t i = 0; i < (by_model ? count : values->count); i++) {
        tally->key.size = size;
        ttops_key_add(&tally->key, by_model ? uses[i].name : ttops_value_shown(&values->items[i]));
        count_combinations(tally, at + 1, by_model ? &uses[i] : uses, by_model ? 1 : count);
    }
}

ttops_status ttops_count_fields(ttops_tally *tally, const ttops_used *used, ttops_error *err)
{
    size_t combinations = 1;

    for (size_t i = 0; i < tally->field_count; i++) {
        find_values(&tally->fields[i], used, &tally->values[i]);
        combinations *= tally->values[i].count;
        if (combinations > TTOPS_MAX_USAGE_COMBINATIONS) {
            ttops_error_set(err, TTOPS_USAGE, "a configuration of %s would count in more than %d groups",
                            used->operation, TTOPS_MAX_USAGE_COMBINATIONS);
            ttops_error_hint(err, "group by fewer fields that have several values");
            return TTOPS_USAGE;
        }
    }
    ttops_buf_clear(&tally->key);
    count_combinations(tally, 0, used->uses.items, used->uses.count);
    return TTOPS_OK;
}

void ttops_arrange_fields(ttops_tally *tally, ttops_table *table)
{
    ttops_list_sort(&tally->groups, ttops_by_use);
    for (size_t i = 0; i < tally->field_count; i++)
        ttops_table_add_column(table, tally->fields[i].text, TTOPS_COLUMN_CODE);
}

void ttops_add_field_cells(const ttops_tally *tally, const ttops_group *group, ttops_table *table)
{
    const char *key = group->key;

    for (size_t i = 0; i < tally->field_count; i++)
        ttops_table_add(table, ttops_key_next(&key));
}
