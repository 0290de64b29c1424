#include "base/formats/formats.h"

#include <inttypes.h>
#include <strings.h>
#include <yaml.h>

#include "base/intern.h"

typedef TTOPS_LIST(const ttops_yaml *) node_list;

typedef struct {
    const ttops_text_file *file;
    ttops_arena *arena;
    yaml_parser_t parser;
    yaml_event_t event;
    size_t characters, bytes; /* one place in the text, measured both ways */
    size_t content_end, values;
    ttops_intern anchors;
    node_list anchored; /* numbered as `anchors`; NULL while the node is being read */
} tree_builder;

/* libyaml counts characters. Each mark is near the one before, so this walks from there. */
static size_t offset_of(tree_builder *tree, yaml_mark_t mark)
{
    const ttops_buf *text = &tree->file->text;

    for (; tree->characters < mark.index && tree->bytes < text->size; tree->characters++)
        while (++tree->bytes < text->size && ttops_utf8_continues(text->data[tree->bytes])) {
        }
    for (; tree->characters > mark.index; tree->characters--)
        while (ttops_utf8_continues(text->data[--tree->bytes])) {
        }
    return tree->bytes;
}

static ttops_status next_event(tree_builder *tree, ttops_error *err)
{
    const yaml_parser_t *parser = &tree->parser;

    yaml_event_delete(&tree->event);
    if (yaml_parser_parse(&tree->parser, &tree->event))
        return TTOPS_OK;
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem) /* libyaml does not name every failed allocation */
        ttops_out_of_memory();

    size_t offset = parser->error == YAML_READER_ERROR ? parser->problem_offset : offset_of(tree, parser->problem_mark);
    ttops_text_file_error(tree->file, offset, err, "not valid YAML: %s", parser->problem);

    const char *text = tree->file->text.data;
    const char *no_break_space = memmem(text, offset, "\xc2\xa0", 2);
    if (text[offset] == '\t')
        ttops_error_hint(err, "indent with spaces, not tabs");
    else if (no_break_space)
        ttops_error_hint(err, "line %" PRIu64 " has a no-break space, which is no space to YAML",
                         ttops_text_file_locate(tree->file, (size_t)(no_break_space - text)).line);
    else if (parser->context && parser->context_mark.line < parser->problem_mark.line)
        ttops_error_hint(err, "this was %s that starts on line %zu", parser->context, parser->context_mark.line + 1);
    return TTOPS_INPUT;
}

static ttops_status count_values(tree_builder *tree, size_t values, size_t offset, ttops_error *err)
{
    tree->values += values;
    if (tree->values <= TTOPS_YAML_MAX_VALUES)
        return TTOPS_OK;
    return ttops_text_file_fail(tree->file, offset, err, "past the limit of %d values, with every alias written out",
                                TTOPS_YAML_MAX_VALUES);
}

static ttops_status read_alias(tree_builder *tree, const ttops_yaml **node, ttops_error *err)
{
    const char *name = (const char *)tree->event.data.alias.anchor;
    uint32_t anchor = ttops_intern_find(&tree->anchors, name, strlen(name));
    size_t start = offset_of(tree, tree->event.start_mark);

    if (anchor >= tree->anchored.count)
        return ttops_text_file_fail(tree->file, start, err, "there is no anchor &%s before this alias", name);
    *node = tree->anchored.items[anchor];
    if (!*node)
        return ttops_text_file_fail(tree->file, start, err, "the alias *%s is inside its own anchor", name);
    tree->content_end = offset_of(tree, tree->event.end_mark);
    return count_values(tree, (*node)->weight, start, err);
}

static bool is_among(const char *text, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcasecmp(text, words[i]) == 0)
            return true;
    return false;
}

static ttops_status read_scalar(tree_builder *tree, ttops_yaml *node, ttops_error *err)
{
    static const char *const nulls[] = {"", "~", "null"};
    const char *text = (const char *)tree->event.data.scalar.value;
    bool is_null = tree->event.data.scalar.plain_implicit && is_among(text, nulls, TTOPS_COUNT(nulls));

    if (strlen(text) != tree->event.data.scalar.length)
        return ttops_text_file_fail(tree->file, node->start, err, "a string cannot hold \\0");
    node->type = is_null ? TTOPS_YAML_NULL : TTOPS_YAML_SCALAR;
    node->text = ttops_arena_text(tree->arena, text);
    node->end = tree->content_end = offset_of(tree, tree->event.end_mark);
    return TTOPS_OK;
}

typedef struct {
    ttops_intern names;
    node_list keys, values;
} map_builder;

/* Of two members with one key, the first stays. */
static void add_member(map_builder *map, const ttops_yaml *key, const ttops_yaml *value)
{
    if (ttops_intern_string(&map->names, key->text) == map->keys.count) {
        ttops_list_push(&map->keys, key);
        ttops_list_push(&map->values, value);
    }
}

static ttops_status merge_members(const tree_builder *tree, map_builder *map, const ttops_yaml *from, ttops_error *err)
{
    size_t count = from->type == TTOPS_YAML_LIST ? from->count : 1;

    for (size_t i = 0; i < count; i++) {
        const ttops_yaml *other = from->type == TTOPS_YAML_LIST ? from->items[i] : from;
        if (other->type != TTOPS_YAML_MAP)
            return ttops_text_file_fail(tree->file, other->start, err, "<< can only merge mappings");
        for (size_t j = 0; j < other->count; j++)
            add_member(map, other->keys[j], other->items[j]);
    }
    return TTOPS_OK;
}

/* `written` has keys and values by turns. */
static ttops_status gather_members(const tree_builder *tree, const node_list *written, map_builder *map,
                                   ttops_error *err)
{
    for (size_t i = 0; i + 1 < written->count; i += 2) {
        const ttops_yaml *key = written->items[i];
        if (!key->text)
            return ttops_text_file_fail(tree->file, key->start, err, "a key cannot be a list or a mapping");
        if (ttops_intern_find(&map->names, key->text, strlen(key->text)) != TTOPS_NONE) {
            ttops_text_file_error(tree->file, key->start, err, "the key '%s' appears twice", key->text);
            ttops_error_hint(err, "join the two, or check for a missing '- ' before an entry");
            return TTOPS_INPUT;
        }
        if (strcmp(key->text, "<<") != 0)
            add_member(map, key, written->items[i + 1]);
    }
    for (size_t i = 0; i + 1 < written->count; i += 2)
        if (strcmp(written->items[i]->text, "<<") == 0 &&
            merge_members(tree, map, written->items[i + 1], err) != TTOPS_OK)
            return err->status;
    return TTOPS_OK;
}

static const ttops_yaml **keep_nodes(ttops_arena *arena, const node_list *nodes)
{
    return (void *)ttops_arena_copy(arena, (const void *)nodes->items, nodes->count * sizeof *nodes->items);
}

static ttops_status keep_items(const tree_builder *tree, const node_list *written, ttops_yaml *node, ttops_error *err)
{
    map_builder map = {0};
    const node_list *items = node->type == TTOPS_YAML_MAP ? &map.values : written;
    ttops_status status = node->type == TTOPS_YAML_MAP ? gather_members(tree, written, &map, err) : TTOPS_OK;

    node->count = items->count;
    node->items = keep_nodes(tree->arena, items);
    node->keys = keep_nodes(tree->arena, &map.keys);
    ttops_intern_free(&map.names);
    ttops_list_free(&map.keys);
    ttops_list_free(&map.values);
    return status;
}

static ttops_status read_node(tree_builder *tree, size_t depth, const ttops_yaml **out, ttops_error *err);

static ttops_status read_items(tree_builder *tree, size_t depth, node_list *items, ttops_error *err)
{
    while (next_event(tree, err) == TTOPS_OK) {
        const ttops_yaml *item = NULL;
        if (tree->event.type == YAML_SEQUENCE_END_EVENT || tree->event.type == YAML_MAPPING_END_EVENT)
            return TTOPS_OK;
        if (read_node(tree, depth, &item, err) != TTOPS_OK)
            break;
        ttops_list_push(items, item);
    }
    return err->status;
}

static ttops_status read_collection(tree_builder *tree, size_t depth, ttops_yaml *node, ttops_error *err)
{
    const yaml_event_t *event = &tree->event;
    node_list items = {0};

    if (depth >= TTOPS_YAML_MAX_DEPTH)
        return ttops_text_file_fail(tree->file, node->start, err, "past the limit of %d levels of nesting",
                                    TTOPS_YAML_MAX_DEPTH);
    node->type = event->type == YAML_SEQUENCE_START_EVENT ? TTOPS_YAML_LIST : TTOPS_YAML_MAP;
    node->is_flow = node->type == TTOPS_YAML_LIST ? event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE
                                                  : event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    node->opening = tree->content_end = offset_of(tree, event->end_mark);
    if (node->type == TTOPS_YAML_LIST && !node->is_flow && tree->file->text.data[node->opening] != '-')
        node->opening--; /* libyaml marks a list that is not indented after its dash */

    ttops_status status = read_items(tree, depth + 1, &items, err);
    if (status == TTOPS_OK) {
        node->content_end = tree->content_end;
        node->end = offset_of(tree, event->end_mark);
        if (node->is_flow)
            tree->content_end = node->end;
        status = keep_items(tree, &items, node, err);
    }
    ttops_list_free(&items);
    return status;
}

/* TTOPS_NONE for a node that has none. */
static uint32_t open_anchor(tree_builder *tree)
{
    const yaml_event_t *event = &tree->event;
    const yaml_char_t *name = event->type == YAML_SCALAR_EVENT           ? event->data.scalar.anchor
                              : event->type == YAML_SEQUENCE_START_EVENT ? event->data.sequence_start.anchor
                                                                         : event->data.mapping_start.anchor;
    uint32_t anchor = name ? ttops_intern_string(&tree->anchors, (const char *)name) : TTOPS_NONE;

    if (anchor == tree->anchored.count)
        ttops_list_push(&tree->anchored, NULL);
    return anchor;
}

/* Reads the node that the current event begins. */
static ttops_status read_node(tree_builder *tree, size_t depth, const ttops_yaml **out, ttops_error *err)
{
    if (tree->event.type == YAML_ALIAS_EVENT)
        return read_alias(tree, out, err);

    ttops_yaml *node = ttops_arena_alloc(tree->arena, sizeof *node);
    size_t values_before = tree->values;
    uint32_t anchor = open_anchor(tree);

    *node = (ttops_yaml){.start = offset_of(tree, tree->event.start_mark)};
    *out = node;
    if (count_values(tree, 1, node->start, err) != TTOPS_OK)
        return err->status;

    ttops_status status =
        tree->event.type == YAML_SCALAR_EVENT ? read_scalar(tree, node, err) : read_collection(tree, depth, node, err);
    node->weight = tree->values - values_before;
    if (anchor < tree->anchored.count)
        tree->anchored.items[anchor] = node;
    return status;
}

static ttops_status read_stream(tree_builder *tree, const ttops_yaml **root, ttops_error *err)
{
    bool has_document = false;

    while (next_event(tree, err) == TTOPS_OK) {
        if (tree->event.type == YAML_STREAM_END_EVENT)
            return TTOPS_OK;
        if (tree->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        if (has_document)
            return ttops_text_file_fail(tree->file, offset_of(tree, tree->event.start_mark), err,
                                        "a second YAML document starts here, and there may be only one");
        has_document = true;
        if (next_event(tree, err) != TTOPS_OK || read_node(tree, 0, root, err) != TTOPS_OK)
            break;
    }
    return err->status;
}

ttops_status ttops_yaml_parse(const ttops_text_file *file, ttops_arena *arena, const ttops_yaml **root,
                              ttops_error *err)
{
    static const ttops_yaml nothing = {.type = TTOPS_YAML_NULL, .text = ""};
    tree_builder tree = {.file = file, .arena = arena};

    *root = &nothing;
    if (file->text.size == 0)
        return TTOPS_OK;
    if (!yaml_parser_initialize(&tree.parser))
        ttops_out_of_memory();
    yaml_parser_set_encoding(&tree.parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&tree.parser, (const unsigned char *)file->text.data, file->text.size);

    ttops_status status = read_stream(&tree, root, err);
    yaml_event_delete(&tree.event);
    yaml_parser_delete(&tree.parser);
    ttops_intern_free(&tree.anchors);
    ttops_list_free(&tree.anchored);
    return status;
}

const ttops_yaml *ttops_yaml_get(const ttops_yaml *map, const char *key)
{
    for (size_t i = 0; map && map->type == TTOPS_YAML_MAP && i < map->count; i++)
        if (strcmp(map->keys[i]->text, key) == 0)
            return map->items[i];
    return NULL;
}

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static bool needs_quotes(const char *text)
{
    static const char *const keywords[] = {"null", "true", "false", "yes", "no", "on", "off", "y", "n"};

    return !ttops_made_of(text, LETTERS TTOPS_DIGITS "_.-") || !strchr(LETTERS, text[0]) ||
           is_among(text, keywords, TTOPS_COUNT(keywords));
}

void ttops_yaml_write_string(ttops_buf *out, const char *text)
{
    if (!text || !needs_quotes(text)) {
        ttops_buf_add_text(out, text ? text : "null");
        return;
    }
    ttops_buf_add_char(out, '"');
    for (size_t left = strlen(text), length = 0; left > 0; text += length, left -= length) {
        uint32_t code = 0;
        length = ttops_utf8_decode(text, left, &code);
        if (length == 0) {
            code = 0xfffd;
            length = 1;
        }
        if (ttops_is_control(code) || code == 0xfeff || (code >= 0xfffd && code <= 0xffff)) {
            ttops_buf_printf(out, "\\u%04" PRIx32, code);
        } else {
            ttops_buf_add_repeated(out, '\\', code == '"' || code == '\\');
            ttops_buf_add(out, text, length);
        }
    }
    ttops_buf_add_char(out, '"');
}
