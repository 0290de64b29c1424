#include "tracer/condition/facts.h"

#include "base/names.h"

#include <math.h>

enum { LONGEST_VALUE = 80 };

static const char *dotted(ttops_arena *arena, const char *operation)
{
    char *copy = ttops_arena_text(arena, operation);
    char *end = copy;

    for (; *operation != '\0'; operation++) {
        bool is_colons = ttops_starts_with(operation, "::");
        *end++ = (char)(is_colons ? '.' : *operation);
        operation += is_colons;
    }
    *end = '\0';
    return copy;
}

/* The base name, unless that would also select another operation from which the full name can tell it. */
static const char *family_name(const char *const *names, size_t count, const char *name)
{
    const char *base = ttops_operation_base(name);
    bool is_shared = false;

    for (size_t i = 0; i < count; i++) {
        if (!ttops_ends_with(names[i], base) || !ttops_operation_matches(names[i], base))
            continue;
        if (!ttops_starts_with(names[i], "ttnn."))
            return base;
        is_shared |= strcmp(names[i], name) != 0;
    }
    return is_shared ? name : base;
}

const char **ttops_family_names(ttops_arena *arena, const ttops_intern *operations)
{
    size_t count = ttops_intern_count(operations);
    const char **families = (const char **)ttops_arena_alloc(arena, 2 * count * sizeof *families);
    const char **names = families + count;

    for (size_t i = 0; i < count; i++)
        names[i] = dotted(arena, ttops_intern_text(operations, i));
    for (size_t i = 0; i < count; i++)
        families[i] = family_name(names, count, names[i]);
    return families;
}

ttops_facts *ttops_facts_new(const ttops_intern *operations)
{
    ttops_facts *facts = ttops_alloc(1, sizeof *facts);
    size_t count = ttops_intern_count(operations);
    const char **families = ttops_family_names(&facts->arena, operations);
    const char **sorted = (const char **)ttops_alloc(count, sizeof *sorted);

    facts->operations = operations;
    facts->family_of = ttops_alloc(count, sizeof *facts->family_of);
    memcpy((void *)sorted, (const void *)families, count * sizeof *sorted);
    qsort((void *)sorted, count, sizeof *sorted, ttops_by_name);
    for (size_t i = 0; i < count; i++)
        (void)ttops_intern_string(&facts->families, sorted[i]);
    for (size_t i = 0; i < count; i++)
        facts->family_of[i] = ttops_intern_string(&facts->families, families[i]);
    free((void *)sorted);
    return facts;
}

uint32_t ttops_facts_family(const ttops_facts *facts, uint32_t operation)
{
    return facts->family_of[operation];
}

/* An address differs between equal calls, and a long or odd text explains nothing to a reader. */
static bool is_fit_to_show(const char *text)
{
    size_t size = 0;

    for (; text[size] != '\0'; size++)
        if (size == LONGEST_VALUE || text[size] < ' ' || text[size] > '~')
            return false;
    return !strstr(text, " at 0x");
}

static void set_key(ttops_facts *facts, ttops_span field, const char *text)
{
    ttops_buf_clear(&facts->key);
    ttops_buf_add(&facts->key, field.data, field.size);
    if (text) {
        ttops_buf_add_char(&facts->key, '=');
        ttops_buf_add_text(&facts->key, text);
    }
}

static uint32_t find_fact(ttops_facts *facts, ttops_span field, const char *text, const ttops_value *value)
{
    set_key(facts, field, text);

    uint32_t number = ttops_intern_find(&facts->fact_keys, facts->key.data, facts->key.size);
    if (number != TTOPS_NONE)
        return number;
    if (text && !is_fit_to_show(text))
        return find_fact(facts, field, NULL, value);

    number = ttops_intern_buf(&facts->fact_keys, &facts->key);
    ttops_fact fact = {.text = text ? ttops_intern_text(&facts->fact_keys, number) + field.size + 1 : NULL,
                       .number = value->number,
                       .field = ttops_intern_bytes(&facts->field_names, field.data, field.size),
                       .arrival = number,
                       .last_row = TTOPS_NONE,
                       .is_number = text && value->type == TTOPS_VALUE_NUMBER};
    fact.field_name = ttops_intern_text(&facts->field_names, fact.field);
    if (fact.field == facts->fields.count)
        ttops_list_push(&facts->fields, (ttops_fact_field){.name = fact.field_name, .last_row = TTOPS_NONE});
    ttops_list_push(&facts->facts, fact);
    return number;
}

static void add_fact(ttops_facts *facts, ttops_span name, const char *text, const ttops_value *value)
{
    uint32_t row = (uint32_t)facts->rows.count;
    uint32_t number = find_fact(facts, name, text, value);
    ttops_fact *fact = &facts->facts.items[number];
    ttops_fact_field *field = &facts->fields.items[fact->field];
    bool is_another = field->last_row == row;

    if (fact->last_row == row)
        return;
    fact->last_row = field->last_row = row;
    ttops_list_push(&facts->row, number);
    if (is_another)
        add_fact(facts, name, NULL, value);
}

static void add_value(void *ctx, ttops_span field, const ttops_value *value)
{
    if (!value->names)
        add_fact(ctx, field, value->text, value);
    for (const char *const *name = value->names; name && *name; name++)
        add_fact(ctx, field, *name, value);
}

void ttops_facts_add(ttops_facts *facts, ttops_subject *subject)
{
    uint32_t operation = ttops_intern_find(facts->operations, subject->operation, strlen(subject->operation));

    if (operation == TTOPS_NONE || facts->log_factorials)
        ttops_give_up("a row was added that the table of facts cannot take");
    facts->row.count = 0;
    ttops_each_fact(subject, add_value, facts);

    size_t size = facts->row.count * sizeof *facts->row.items;
    ttops_fact_row row = {ttops_arena_alloc(&facts->arena, size), (uint32_t)facts->row.count,
                          facts->family_of[operation]};
    if (size > 0)
        memcpy(row.facts, facts->row.items, size);
    ttops_list_push(&facts->rows, row);
}

static int by_field_then_value(const void *left, const void *right)
{
    const ttops_fact *first = left;
    const ttops_fact *second = right;

    if (first->field != second->field)
        return strcmp(first->field_name, second->field_name);
    if (first->text && second->text && first->is_number != second->is_number)
        return first->is_number ? -1 : 1;
    if (first->is_number && second->is_number && first->number != second->number)
        return TTOPS_ORDER(first->number, second->number);
    return ttops_text_order(first->text, second->text);
}

static int by_first_fact(const void *left, const void *right)
{
    return TTOPS_ORDER(((const ttops_fact_field *)left)->first, ((const ttops_fact_field *)right)->first);
}

void ttops_facts_sort(ttops_facts *facts)
{
    if (facts->log_factorials)
        return;

    uint32_t *renumbered = ttops_alloc(facts->facts.count, sizeof *renumbered);
    ttops_list_sort(&facts->facts, by_field_then_value);
    for (uint32_t i = 0; i < facts->facts.count; i++) {
        ttops_fact_field *field = &facts->fields.items[facts->facts.items[i].field];
        field->first = field->end == 0 ? i : field->first;
        field->end = i + 1;
        renumbered[facts->facts.items[i].arrival] = i;
    }
    ttops_list_sort(&facts->fields, by_first_fact);
    facts->log_factorials = ttops_alloc(facts->rows.count + 1, sizeof *facts->log_factorials);
    for (size_t i = 0; i < facts->rows.count; i++) {
        const ttops_fact_row *row = &facts->rows.items[i];
        for (size_t j = 0; j < row->count; j++)
            row->facts[j] = renumbered[row->facts[j]];
        facts->log_factorials[i + 1] = facts->log_factorials[i] + log2((double)i + 1);
    }
    free(renumbered);
}

void ttops_facts_free(ttops_facts *facts)
{
    free(facts->family_of);
    free(facts->log_factorials);
    ttops_intern_free(&facts->families);
    ttops_intern_free(&facts->fact_keys);
    ttops_intern_free(&facts->field_names);
    ttops_list_free(&facts->rows);
    ttops_list_free(&facts->facts);
    ttops_list_free(&facts->fields);
    ttops_list_free(&facts->row);
    ttops_buf_free(&facts->key);
    ttops_arena_free(&facts->arena);
    free(facts);
}
