/* Grouping by each field of each argument. A key has the argument, the part of it or none, and the value.
 *
 * An argument goes by its position wherever that is known. It has only one, while overloads may give it several names.
 */
#include "tracer/usage/tally.h"

/* Of a tensor or a memory config, in the order in which they are shown. */
static const char *const facets[] = {"dtype", "layout", "memory_layout", "buffer_type", "placement", "shape"};

/* The values are those that a condition on the same field sees. */
static void count_part(ttops_tally *tally, const ttops_used *used, const char *argument, const char *part)
{
    const ttops_field_step steps[] = {{argument}, {part}};
    ttops_values *values = &tally->values[0];

    ttops_field_values(&(ttops_field){.kind = TTOPS_FIELD_ARGUMENT, .steps = steps, .step_count = part ? 2 : 1},
                       used->subject, values);
    for (size_t i = 0; i < values->count; i++) {
        ttops_buf_clear(&tally->key);
        ttops_key_add(&tally->key, argument);
        ttops_key_add(&tally->key, part);
        ttops_key_add(&tally->key, ttops_value_shown(&values->items[i]));
        ttops_count_in_group(tally, used->uses.items, used->uses.count);
    }
}

/* Notes the name that goes with a position. */
static const char *position_or_name(ttops_tally *tally, const ttops_aliases *aliases, const ttops_json *argument)
{
    for (const ttops_alias *alias = aliases->items; alias < aliases->items + aliases->count; alias++) {
        if (alias->argument != argument)
            continue;
        if (alias->is_keyword)
            return alias->key;

        const char *position = alias->is_position ? alias->key : argument->key;
        ttops_buf_clear(&tally->key);
        ttops_key_add(&tally->key, position);
        ttops_key_add(&tally->key, alias->is_position ? argument->key : alias->key);
        (void)ttops_intern_buf(&tally->names, &tally->key);
        return position;
    }
    return argument->key;
}

void ttops_count_arguments(ttops_tally *tally, const ttops_used *used)
{
    const ttops_subject *subject = used->subject;

    for (size_t i = 0; i < ttops_json_count(subject->arguments); i++) {
        const ttops_json *argument = &subject->arguments->items[i];
        const char *key = position_or_name(tally, &subject->aliases, argument);

        count_part(tally, used, key, NULL);
        if (ttops_layout_at(subject, argument) || ttops_is_tensor_list(argument))
            for (size_t j = 0; j < TTOPS_COUNT(facets); j++)
                count_part(tally, used, key, facets[j]);
        else if (argument->type == TTOPS_JSON_OBJECT && !ttops_json_get(argument, "type"))
            for (size_t j = 0; j < argument->size; j++) /* nothing else tells it from another */
                count_part(tally, used, key, argument->items[j].key);
    }
}

/* Positions come before keywords, whose -1 is the largest of these. */
static uint32_t argument_rank(const char *argument)
{
    return (uint32_t)ttops_argument_index(argument);
}

static size_t part_rank(const char *part)
{
    size_t facet = 0;

    while (part && facet < TTOPS_COUNT(facets) && strcmp(facets[facet], part) != 0)
        facet++;
    return part ? facet + 1 : 0;
}

static int by_field_then_use(const void *left, const void *right)
{
    const char *keys[] = {((const ttops_group *)left)->key, ((const ttops_group *)right)->key};
    const char *arguments[] = {ttops_key_next(&keys[0]), ttops_key_next(&keys[1])};
    const char *parts[] = {ttops_key_next(&keys[0]), ttops_key_next(&keys[1])};
    int order = ttops_text_order(arguments[0], arguments[1]);

    if (order != 0 && argument_rank(arguments[0]) != argument_rank(arguments[1]))
        return TTOPS_ORDER(argument_rank(arguments[0]), argument_rank(arguments[1]));
    if (order != 0)
        return order;
    if ((order = ttops_text_order(parts[0], parts[1])) == 0)
        return ttops_by_use(left, right);
    return part_rank(parts[0]) != part_rank(parts[1]) ? TTOPS_ORDER(part_rank(parts[0]), part_rank(parts[1])) : order;
}

void ttops_arrange_arguments(ttops_tally *tally, ttops_table *table)
{
    static const ttops_column columns[] = {{"argument", TTOPS_COLUMN_CODE},
                                           {"names", TTOPS_COLUMN_CODE},
                                           {"field", TTOPS_COLUMN_CODE},
                                           {"value", TTOPS_COLUMN_CODE}};

    ttops_list_sort(&tally->groups, by_field_then_use);
    ttops_table_add_columns(table, columns, TTOPS_COUNT(columns));
}

/* The first in byte order after `last`, which may be NULL. There are only as many as the known overloads have. */
static const char *next_name(const ttops_tally *tally, const char *position, const char *last)
{
    const char *next = NULL;

    for (size_t i = 0; i < ttops_intern_count(&tally->names); i++) {
        const char *key = ttops_intern_text(&tally->names, i);
        if (ttops_text_order(ttops_key_next(&key), position) != 0)
            continue;

        const char *name = ttops_key_next(&key);
        if (ttops_text_order(name, last) > 0 && (!next || ttops_text_order(name, next) < 0))
            next = name;
    }
    return next;
}

void ttops_add_argument_cells(const ttops_tally *tally, const ttops_group *group, ttops_table *table)
{
    const char *key = group->key;
    const char *argument = ttops_key_next(&key);
    const char *part = ttops_key_next(&key);
    ttops_buf names = {0};

    for (const char *name = NULL; (name = next_name(tally, argument, name)) != NULL;)
        ttops_buf_printf(&names, "%s%s", names.size > 0 ? ", " : "", name);
    ttops_table_add(table, argument);
    ttops_table_add(table, names.size > 0 ? ttops_buf_text(&names) : NULL);
    ttops_table_printf(table, "%s%s%s", argument, part ? "." : "", part ? part : "");
    ttops_table_add(table, ttops_key_next(&key));
    ttops_buf_free(&names);
}
