#include "tracer/condition/private.h"

enum { MOST_ITEMS = 4, MOST_DEPTH = 4, SHARED_FACETS = 4 };

typedef struct {
    ttops_subject *subject;
    ttops_buf *path;
    ttops_values values;
    ttops_fact_fn *visit;
    void *ctx;
} walker;

static bool is_plain_key(const char *key)
{
    const char *end = key;

    while (ttops_is_key_byte(*end))
        end++;
    return end > key && *end == '\0';
}

/* The first three are how an object gives its own value, and the rest differ between equal calls. */
static bool is_telling_member(const char *key)
{
    static const char *const idle[] = {"type", "repr", "value", "hash", "device_ids"};

    for (size_t i = 0; i < TTOPS_COUNT(idle); i++)
        if (strcmp(key, idle[i]) == 0)
            return false;
    return is_plain_key(key);
}

static void report(walker *walk, const char *key, const ttops_json *json, bool with_lists)
{
    walk->values.count = 0;
    ttops_add_values(&walk->subject->arena, key, json, &walk->values);
    for (size_t i = 0; i < walk->values.count; i++)
        if (with_lists || walk->values.items[i].type != TTOPS_VALUE_LIST)
            walk->visit(walk->ctx, ttops_buf_span(walk->path), &walk->values.items[i]);
}

/* A shape is told by its last extents alone, and any other list also as a whole. */
static void report_with_items(walker *walk, const char *key, const ttops_json *json)
{
    static const char *const indices[2][MOST_ITEMS] = {{"[0]", "[1]", "[2]", "[3]"}, {"[-1]", "[-2]", "[-3]", "[-4]"}};
    const ttops_json *list = ttops_unwrapped(&walk->subject->arena, json);
    bool is_shape = strcmp(key, "shape") == 0;
    size_t size = walk->path->size;

    report(walk, key, list, !is_shape);
    for (size_t i = 0; list->type == TTOPS_JSON_ARRAY && i < list->size && i < MOST_ITEMS; i++) {
        ttops_buf_add_text(walk->path, indices[is_shape][i]);
        report(walk, NULL, &list->items[is_shape ? list->size - 1 - i : i], true);
        walk->path->size = size;
    }
}

static void report_omission(walker *walk, const char *omission)
{
    ttops_buf_add_char(walk->path, '.');
    walk->visit(walk->ctx, ttops_buf_span(walk->path), &(ttops_value){omission});
    walk->path->size--;
}

static void set_key(walker *walk, size_t parent_size, const char *key)
{
    walk->path->size = parent_size;
    if (parent_size > 0)
        ttops_buf_add_char(walk->path, '.');
    ttops_buf_add_text(walk->path, key);
}

static void walk_facets(walker *walk, const ttops_layout *layout, size_t most)
{
    size_t size = walk->path->size;

    for (size_t facet = 0; facet < most && ttops_facets[facet]; facet++) {
        const ttops_json *json = ttops_facet_of(&walk->subject->arena, layout, facet);
        if (!json)
            continue;
        set_key(walk, size, ttops_facets[facet]);
        report_with_items(walk, ttops_facets[facet], json);
    }
    walk->path->size = size;
}

static void walk_members(walker *walk, const ttops_json *json, size_t depth)
{
    const ttops_layout *layout = ttops_layout_at(walk->subject, json);
    size_t size = walk->path->size;

    if (layout) {
        report_omission(walk, TTOPS_OMITS_MEMBERS);
        walk_facets(walk, layout, SIZE_MAX);
        return;
    }
    for (size_t i = 0; depth < MOST_DEPTH && i < ttops_json_count(json); i++) {
        const ttops_json *item = &json->items[i];
        if (json->type == TTOPS_JSON_ARRAY) {
            walk_members(walk, item, depth);
        } else if (is_telling_member(item->key)) {
            set_key(walk, size, item->key);
            report_with_items(walk, item->key, item);
            walk_members(walk, item, depth + 1);
            walk->path->size = size;
        }
    }
}

/* Tensors have most of the facts, so their parts go under one key alone. */
static void walk_argument(walker *walk, const char *key, const ttops_json *argument, bool has_better_key)
{
    for (size_t kind = 0; kind < TTOPS_COUNT(ttops_field_names); kind++)
        if (strcmp(key, ttops_field_names[kind]) == 0)
            return;
    if (!is_plain_key(key) || ttops_is_keyword(key))
        return;
    set_key(walk, 0, key);
    report_with_items(walk, key, argument);
    if (has_better_key && (ttops_is_tensor(argument) || ttops_is_tensor_list(argument)))
        report_omission(walk, TTOPS_OMITS_ALL);
    else
        walk_members(walk, argument, 0);
}

static bool has_position(const ttops_aliases *aliases, const ttops_json *argument)
{
    for (size_t i = 0; i < aliases->count; i++)
        if (aliases->items[i].argument == argument && aliases->items[i].is_position)
            return true;
    return false;
}

void ttops_each_fact(ttops_subject *subject, ttops_fact_fn *visit, void *ctx)
{
    walker walk = {.subject = subject, .path = &subject->path, .visit = visit, .ctx = ctx};

    if (subject->hardware.text)
        visit(ctx, ttops_span_of("hardware"), &subject->hardware);
    if (subject->mesh.text)
        visit(ctx, ttops_span_of("mesh"), &subject->mesh);
    for (size_t i = 0; i < ttops_json_count(subject->arguments); i++) {
        const ttops_json *argument = &subject->arguments->items[i];
        walk_argument(&walk, argument->key, argument, has_position(&subject->aliases, argument));
    }
    for (size_t i = 0; i < subject->aliases.count; i++) {
        const ttops_alias *alias = &subject->aliases.items[i];
        walk_argument(&walk, alias->key, alias->argument, !alias->is_position);
    }
    set_key(&walk, 0, "any");
    for (size_t i = 0; i < subject->layouts.count; i++)
        if (subject->layouts.items[i].is_tensor)
            walk_facets(&walk, &subject->layouts.items[i], SHARED_FACETS);
    ttops_list_free(&walk.values);
}
