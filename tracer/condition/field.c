#include "tracer/condition/private.h"

enum { DTYPE, LAYOUT, MEMORY_LAYOUT, BUFFER_TYPE, SHAPE, RANK, SHARD_SHAPE, PLACEMENT, STORAGE_TYPE, FACETS };

const char *const ttops_facets[FACETS + 1] = {"dtype", "layout",      "memory_layout", "buffer_type", "shape",
                                              "rank",  "shard_shape", "placement",     "storage_type"};
const char *const ttops_field_names[] = {"op", "model", "hardware", "mesh", "executions", "any"};

static size_t facet_named(const char *key)
{
    size_t facet = 0;

    while (facet < FACETS && strcmp(ttops_facets[facet], key) != 0)
        facet++;
    return facet;
}

bool ttops_is_facet(const char *key)
{
    return facet_named(key) < FACETS;
}

const ttops_layout *ttops_layout_at(const ttops_subject *subject, const ttops_json *json)
{
    for (size_t i = 0; json->type == TTOPS_JSON_OBJECT && i < subject->layouts.count; i++)
        if (subject->layouts.items[i].value == json)
            return &subject->layouts.items[i];
    return NULL;
}

static const ttops_json *kept(ttops_arena *arena, ttops_json json)
{
    return memcpy(ttops_arena_alloc(arena, sizeof json), &json, sizeof json);
}

const ttops_json *ttops_facet_of(ttops_arena *arena, const ttops_layout *layout, size_t facet)
{
    const ttops_json *stored[FACETS] = {[DTYPE] = layout->dtype,
                                        [LAYOUT] = layout->layout,
                                        [MEMORY_LAYOUT] = layout->memory_layout,
                                        [BUFFER_TYPE] = layout->buffer_type,
                                        [SHAPE] = layout->shape,
                                        [SHARD_SHAPE] = layout->shard_shape,
                                        [STORAGE_TYPE] = layout->storage_type};

    if (facet == RANK && layout->shape)
        return kept(arena, ttops_json_make_integer(arena, layout->shape->size));
    if (facet == PLACEMENT && layout->placement)
        return kept(arena, ttops_json_make_string(layout->placement));
    return stored[facet];
}

/* Takes a key, or an index with its brackets. */
static bool take_step(ttops_arena *arena, const char **text, bool is_first, ttops_field_step *step)
{
    const char *start = *text + !is_first;
    const char *end = start;

    *step = (ttops_field_step){0};
    if (!is_first && **text == '[') {
        end += strcspn(start, "]");
        *text = end + (*end == ']');
        return *end == ']' &&
               ttops_parse_integer(ttops_span_trim((ttops_span){start, (size_t)(end - start)}), &step->index);
    }
    if (!is_first && **text != '.')
        return false;
    while (ttops_is_key_byte(*end))
        end++;
    step->key = ttops_arena_copy(arena, start, (size_t)(end - start));
    *text = end;
    return end > start;
}

ttops_status ttops_field_parse(ttops_arena *arena, const char *text, ttops_field *field, ttops_error *err)
{
    ttops_field_step steps[TTOPS_MAX_CONDITION_DEPTH];
    const char *rest = text;
    size_t count = 0;

    do {
        if (count == TTOPS_COUNT(steps))
            return ttops_fail(err, TTOPS_USAGE, "a field may have at most %zu parts", TTOPS_COUNT(steps));
        if (!take_step(arena, &rest, count == 0, &steps[count]))
            return ttops_fail(err, TTOPS_USAGE, "'%.200s' is not a field such as op or arg0.shape[-1]", text);
        count++;
    } while (*rest != '\0');

    *field = (ttops_field){.text = ttops_arena_text(arena, text), .step_count = count};
    field->steps = memcpy(ttops_arena_alloc(arena, count * sizeof *steps), steps, count * sizeof *steps);
    while (field->kind < TTOPS_FIELD_ARGUMENT && strcmp(ttops_field_names[field->kind], steps[0].key) != 0)
        field->kind++;
    if (field->kind < TTOPS_FIELD_ANY && count > 1)
        return ttops_fail(err, TTOPS_USAGE, "%s has no parts, so there is no field '%.200s'", steps[0].key, text);
    if (field->kind == TTOPS_FIELD_ANY && (count == 1 || !steps[1].key))
        return ttops_fail(err, TTOPS_USAGE, "'any' needs a field of a tensor after it, as in any.dtype");
    return TTOPS_OK;
}

size_t ttops_field_last_key(const ttops_field *field)
{
    size_t last = field->step_count - 1;

    while (!field->steps[last].key)
        last--;
    return last;
}

/* Takes the steps from number `at` on. A key of a list is that of each of its items. */
static void follow(const ttops_field *field, size_t at, const ttops_json *json, ttops_subject *subject,
                   ttops_values *values)
{
    if (!json)
        return;
    if (at == field->step_count) {
        ttops_add_values(&subject->arena, field->steps[at - 1].key, json, values);
        return;
    }

    const ttops_field_step *step = &field->steps[at];
    const ttops_layout *layout = ttops_layout_at(subject, json);
    if (!step->key) {
        const ttops_json *list = ttops_unwrapped(&subject->arena, json);
        int64_t index = step->index < 0 ? step->index + (int64_t)ttops_json_count(list) : step->index;
        follow(field, at + 1, index < 0 ? NULL : ttops_json_item(list, (size_t)index), subject, values);
    } else if (json->type == TTOPS_JSON_ARRAY) {
        for (size_t i = 0; i < json->size; i++)
            follow(field, at, &json->items[i], subject, values);
    } else if (layout && ttops_is_facet(step->key)) {
        follow(field, at + 1, ttops_facet_of(&subject->arena, layout, facet_named(step->key)), subject, values);
    } else {
        follow(field, at + 1, ttops_json_get(json, step->key), subject, values);
    }
}

static const ttops_json *argument_of(const ttops_subject *subject, const char *key)
{
    for (size_t i = 0; i < subject->aliases.count; i++)
        if (strcmp(subject->aliases.items[i].key, key) == 0)
            return subject->aliases.items[i].argument;
    return ttops_json_get(subject->arguments, key);
}

static void add_if_set(ttops_values *values, ttops_value value)
{
    if (value.text)
        ttops_list_push(values, value);
}

void ttops_field_values(const ttops_field *field, ttops_subject *subject, ttops_values *values)
{
    values->count = 0;
    switch (field->kind) {
    case TTOPS_FIELD_OP:
        add_if_set(values, (ttops_value){subject->operation ? ttops_operation_base(subject->operation) : NULL});
        break;
    case TTOPS_FIELD_MODEL:
        for (size_t i = 0; i < subject->models.count; i++)
            add_if_set(values, (ttops_value){subject->models.items[i].name});
        break;
    case TTOPS_FIELD_HARDWARE:
        add_if_set(values, subject->hardware);
        break;
    case TTOPS_FIELD_MESH:
        add_if_set(values, subject->mesh);
        break;
    case TTOPS_FIELD_EXECUTIONS:
        add_if_set(values, (ttops_value){ttops_json_make_integer(&subject->arena, subject->executions).text,
                                         TTOPS_VALUE_NUMBER, (double)subject->executions});
        break;
    case TTOPS_FIELD_ANY:
        for (size_t i = 0; i < subject->layouts.count; i++)
            if (subject->layouts.items[i].is_tensor)
                follow(field, 1, subject->layouts.items[i].value, subject, values);
        break;
    case TTOPS_FIELD_ARGUMENT:
        follow(field, 1, argument_of(subject, field->steps[0].key), subject, values);
        break;
    }
}
