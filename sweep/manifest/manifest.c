#include "sweep/manifest/manifest.h"

#include <inttypes.h>
#include <limits.h>
#include <unistd.h>

static ttops_status misfit(const ttops_manifest *manifest, const ttops_yaml *node, const char *expected,
                           ttops_error *err)
{
    static const char *const kinds[] = {
        [TTOPS_YAML_NULL] = "nothing", [TTOPS_YAML_LIST] = "a list", [TTOPS_YAML_MAP] = "a mapping"};

    if (node->type == TTOPS_YAML_SCALAR)
        return ttops_text_file_fail(&manifest->file, node->start, err, "expected %s, found '%.60s'", expected,
                                    node->text);
    return ttops_text_file_fail(&manifest->file, node->start, err, "expected %s, found %s", expected,
                                kinds[node->type]);
}

/* An absent or null node passes too. */
static ttops_status expect(const ttops_manifest *manifest, const ttops_yaml *node, ttops_yaml_type type,
                           const char *expected, ttops_error *err)
{
    if (!node || node->type == TTOPS_YAML_NULL || node->type == type)
        return TTOPS_OK;
    return misfit(manifest, node, expected, err);
}

/* Gives NULL for a member that is absent, null or empty. */
static ttops_status read_text(const ttops_manifest *manifest, const ttops_yaml *map, const char *key, const char **text,
                              ttops_error *err)
{
    const ttops_yaml *node = ttops_yaml_get(map, key);

    *text = node && node->type == TTOPS_YAML_SCALAR && node->text[0] != '\0' ? node->text : NULL;
    return expect(manifest, node, TTOPS_YAML_SCALAR, "a string", err);
}

/* A leading zero is refused, since YAML readers disagree on whether it means octal. */
static bool read_number(const ttops_yaml *node, int64_t *number)
{
    return node->type == TTOPS_YAML_SCALAR && ttops_made_of(node->text, TTOPS_DIGITS) &&
           (node->text[0] != '0' || node->text[1] == '\0') && ttops_parse_integer(ttops_span_of(node->text), number) &&
           *number <= INT32_MAX;
}

static ttops_status read_id(const ttops_manifest *manifest, const ttops_yaml *node, int64_t *id, ttops_error *err)
{
    return read_number(node, id) && *id > 0 ? TTOPS_OK : misfit(manifest, node, "a trace id such as 13", err);
}

typedef enum { NAMES, IDS } mention_kind;

/* Takes one value, or a list of them. */
static ttops_status read_mentions(ttops_manifest *manifest, const ttops_yaml *node, mention_kind kind,
                                  ttops_mentions *mentions, ttops_error *err)
{
    if (ttops_yaml_is_unset(node))
        return TTOPS_OK;

    size_t count = node->type == TTOPS_YAML_LIST ? node->count : 1;
    ttops_mention *items = ttops_arena_alloc(&manifest->arena, count * sizeof *items);
    for (size_t i = 0; i < count; i++) {
        const ttops_yaml *item = node->type == TTOPS_YAML_LIST ? node->items[i] : node;
        items[i] = (ttops_mention){.text = item->text, .place = item->start};
        if (kind == IDS && read_id(manifest, item, &items[i].id, err) != TTOPS_OK)
            return err->status;
        if (item->type != TTOPS_YAML_SCALAR || item->text[0] == '\0')
            return misfit(manifest, item, "a model's name", err);
    }
    *mentions = (ttops_mentions){items, count};
    return TTOPS_OK;
}

/* Other words are allowed, as upstream allows them; but one that is nearly a known one changes the result silently. */
static void warn_if_mistyped(const ttops_manifest *manifest, const ttops_yaml *word, const char *const *known,
                             const ttops_notices *notices)
{
    ttops_suggestion suggestion = {.typed = word->text};

    for (; *known; known++) {
        if (strcmp(*known, word->text) == 0)
            return;
        ttops_suggestion_offer(&suggestion, *known);
    }
    if (suggestion.best)
        ttops_text_file_warn(&manifest->file, word->start, notices, "'%s' means nothing here; did you mean '%s'?",
                             word->text, suggestion.best);
}

static ttops_status read_target(ttops_manifest *manifest, const char *scope, const ttops_yaml *node,
                                const ttops_notices *notices, ttops_error *err)
{
    static const char *const keys[] = {"model", "trace", "hardware", NULL};
    const ttops_yaml *traces = ttops_yaml_get(node, "trace");
    ttops_target target = {.scope = scope};

    if (node->type != TTOPS_YAML_MAP)
        return misfit(manifest, node, "a target such as {model: NAME, trace: ID}", err);
    for (size_t i = 0; i < node->count; i++)
        warn_if_mistyped(manifest, node->keys[i], keys, notices);
    if (read_mentions(manifest, ttops_yaml_get(node, "model"), NAMES, &target.models, err) != TTOPS_OK ||
        read_mentions(manifest, traces, IDS, &target.traces, err) != TTOPS_OK ||
        read_text(manifest, node, "hardware", &target.series, err) != TTOPS_OK)
        return err->status;

    if (target.traces.count == 0 && !ttops_yaml_is_unset(traces)) {
        ttops_text_file_error(&manifest->file, traces->start, err, "this list of traces is empty");
        ttops_error_hint(err, "pin a trace, or leave 'trace' out to get the latest active ones");
        return TTOPS_INPUT;
    }
    if (target.traces.count == 0 && target.models.count == 0)
        return ttops_text_file_fail(&manifest->file, node->start, err, "this target has neither 'model' nor 'trace'");
    ttops_list_push(&manifest->targets, target);
    return TTOPS_OK;
}

static ttops_status read_targets(ttops_manifest *manifest, const ttops_notices *notices, ttops_error *err)
{
    const ttops_yaml *scopes = ttops_yaml_get(manifest->root, "targets");

    if (ttops_yaml_is_unset(scopes))
        return TTOPS_OK;
    if (scopes->type != TTOPS_YAML_MAP)
        return misfit(manifest, scopes, "scopes such as '" TTOPS_LEAD_SCOPE ":'", err);
    manifest->scopes = scopes;
    for (size_t i = 0; i < scopes->count; i++) {
        const ttops_yaml *targets = scopes->items[i];
        if (expect(manifest, targets, TTOPS_YAML_LIST, "a list of targets, each after '- '", err) != TTOPS_OK)
            return err->status;
        for (size_t j = 0; j < targets->count; j++)
            if (read_target(manifest, scopes->keys[i]->text, targets->items[j], notices, err) != TTOPS_OK)
                return err->status;
    }
    return TTOPS_OK;
}

static ttops_status add_entry(ttops_manifest *manifest, const ttops_registry_entry *entry, ttops_error *err)
{
    uint32_t number = ttops_intern_bytes(&manifest->ids, &entry->id, sizeof entry->id);

    if (number == manifest->registry.count) {
        ttops_list_push(&manifest->registry, *entry);
        return TTOPS_OK;
    }
    ttops_text_file_error(&manifest->file, entry->place, err, "the registry lists trace %" PRId64 " twice", entry->id);
    ttops_error_hint(err, "remove this entry, or the one on line %" PRIu64,
                     ttops_text_file_locate(&manifest->file, manifest->registry.items[number].place).line);
    return TTOPS_INPUT;
}

static ttops_status read_entry(ttops_manifest *manifest, const ttops_yaml *node, const ttops_notices *notices,
                               ttops_error *err)
{
    static const char *const statuses[] = {"draft", "active", "deprecated", NULL};
    const ttops_yaml *id = ttops_yaml_get(node, "trace_id");
    const ttops_yaml *hardware = ttops_yaml_get(node, "hardware");
    const ttops_yaml *count = ttops_yaml_get(node, "config_count");
    ttops_registry_entry entry = {.config_count = -1, .place = node->start};
    const char *status = NULL;

    if (node->type != TTOPS_YAML_MAP)
        return misfit(manifest, node, "an entry such as {trace_id: ID, status: active}", err);
    if (!id)
        return ttops_text_file_fail(&manifest->file, node->start, err, "this registry entry has no 'trace_id'");
    if (read_id(manifest, id, &entry.id, err) != TTOPS_OK ||
        read_mentions(manifest, ttops_yaml_get(node, "models"), NAMES, &entry.models, err) != TTOPS_OK ||
        expect(manifest, hardware, TTOPS_YAML_MAP, "hardware such as {device_series: n300}", err) != TTOPS_OK ||
        read_text(manifest, hardware, "device_series", &entry.series, err) != TTOPS_OK ||
        read_text(manifest, node, "status", &status, err) != TTOPS_OK ||
        read_text(manifest, node, "trace_uid", &entry.uid, err) != TTOPS_OK ||
        read_text(manifest, node, "tt_metal_sha", &entry.sha, err) != TTOPS_OK)
        return err->status;
    if (!ttops_yaml_is_unset(count) && !read_number(count, &entry.config_count))
        return misfit(manifest, count, "a whole number", err);
    if (status)
        warn_if_mistyped(manifest, ttops_yaml_get(node, "status"), statuses, notices);
    entry.is_active = ttops_text_order(status, "active") == 0;
    return add_entry(manifest, &entry, err);
}

ttops_status ttops_manifest_parse(ttops_manifest *manifest, const ttops_notices *notices, ttops_error *err)
{
    static const char *const keys[] = {"targets", "registry", NULL};

    if (ttops_yaml_parse(&manifest->file, &manifest->arena, &manifest->root, err) != TTOPS_OK ||
        expect(manifest, manifest->root, TTOPS_YAML_MAP, "'targets:' and 'registry:'", err) != TTOPS_OK)
        return err->status;
    for (size_t i = 0; i < manifest->root->count; i++)
        warn_if_mistyped(manifest, manifest->root->keys[i], keys, notices);

    const ttops_yaml *registry = ttops_yaml_get(manifest->root, "registry");
    if (read_targets(manifest, notices, err) != TTOPS_OK ||
        expect(manifest, registry, TTOPS_YAML_LIST, "a list of entries, each after '- '", err) != TTOPS_OK)
        return err->status;
    for (size_t i = 0; registry && i < registry->count; i++)
        if (read_entry(manifest, registry->items[i], notices, err) != TTOPS_OK)
            return err->status;
    return TTOPS_OK;
}

ttops_status ttops_manifest_read(const char *path, const ttops_notices *notices, ttops_manifest *manifest,
                                 ttops_error *err)
{
    if (ttops_text_file_read(path, &manifest->file, err) != TTOPS_OK)
        return err->status;
    return ttops_manifest_parse(manifest, notices, err);
}

void ttops_manifest_free(ttops_manifest *manifest)
{
    ttops_text_file_free(&manifest->file);
    ttops_list_free(&manifest->targets);
    ttops_list_free(&manifest->registry);
    ttops_intern_free(&manifest->ids);
    ttops_arena_free(&manifest->arena);
}

const ttops_registry_entry *ttops_manifest_entry(const ttops_manifest *manifest, int64_t id)
{
    uint32_t number = ttops_intern_find(&manifest->ids, &id, sizeof id);

    return number < manifest->registry.count ? &manifest->registry.items[number] : NULL;
}

const ttops_mention *ttops_mentions_find(ttops_mentions mentions, const char *text)
{
    for (size_t i = 0; i < mentions.count; i++)
        if (strcmp(mentions.items[i].text, text) == 0)
            return &mentions.items[i];
    return NULL;
}

/* `folder` is empty or ends in a slash. */
static const char *path_if_present(ttops_arena *arena, const char *folder, const char *name)
{
    const char *path = ttops_arena_printf(arena, "%s%s", folder, name);

    return access(path, F_OK) == 0 ? path : NULL;
}

static const char *manifest_in(ttops_arena *arena, const char *folder)
{
    const char *path = path_if_present(arena, folder, TTOPS_DEFAULT_MANIFEST);

    return path ? path : path_if_present(arena, folder, "model_tracer/sweep_manifest.yaml"); /* its older name */
}

const char *ttops_default_manifest(ttops_arena *arena)
{
    const char *path = manifest_in(arena, "");
    char folder[PATH_MAX];

    if (path || path_if_present(arena, "", ".git") || !getcwd(folder, sizeof folder))
        return path;
    for (char *slash = strrchr(folder, '/'); slash; slash = strrchr(folder, '/')) {
        slash[1] = '\0';
        if (path_if_present(arena, folder, ".git"))
            return manifest_in(arena, folder);
        slash[0] = '\0';
    }
    return NULL;
}
