#include "tracer/identity/identity.h"

#include <strings.h>

/* Moves past `prefix` if *name starts with it, reading "::" as "." in both. */
static bool skip_alike(const char **name, const char *prefix)
{
    const char *next = *name;

    while (*prefix != '\0') {
        bool name_colons = ttops_starts_with(next, "::");
        bool prefix_colons = ttops_starts_with(prefix, "::");
        if ((name_colons ? '.' : *next) != (prefix_colons ? '.' : *prefix))
            return false;
        next += name_colons ? 2 : 1;
        prefix += prefix_colons ? 2 : 1;
    }
    *name = next;
    return true;
}

/* Of two that begin alike, the longer comes later. */
static const char *const namespaces[] = {"", "ttnn.", "ttnn.experimental.", "ttnn.transformer.", "experimental."};

const char *ttops_operation_base(const char *operation)
{
    for (size_t i = TTOPS_COUNT(namespaces); i > 0; i--)
        if (skip_alike(&operation, namespaces[i - 1]))
            break;
    return operation;
}

bool ttops_operation_matches(const char *operation, const char *wanted)
{
    for (size_t i = 0; i < TTOPS_COUNT(namespaces); i++) {
        const char *rest = operation;
        if (skip_alike(&rest, namespaces[i]) && skip_alike(&rest, wanted) && *rest == '\0')
            return true;
    }
    return false;
}

static const char *last_part(const char *operation)
{
    const char *part = operation;

    for (const char *next = operation; *next != '\0'; next++)
        if (*next == '.' || *next == ':')
            part = next + 1;
    return part;
}

ttops_status ttops_fail_unknown_operation(const char *place, const char *wanted, const ttops_intern *known,
                                          ttops_error *err)
{
    ttops_suggestion suggestion = {.typed = last_part(wanted)};

    ttops_error_set(err, TTOPS_INPUT, "%s has no operation '%s'", place, wanted);
    for (size_t i = 0; i < ttops_intern_count(known); i++) {
        const char *operation = ttops_intern_text(known, i);
        ttops_suggestion_offer(&suggestion, last_part(operation));
        if (suggestion.best == last_part(operation))
            ttops_error_hint(err, "did you mean '%s'?", operation);
    }
    return TTOPS_INPUT;
}

static char *lowercase_copy(ttops_arena *arena, ttops_span text)
{
    char *copy = ttops_arena_copy(arena, text.data, text.size);

    for (size_t i = 0; i < text.size; i++)
        copy[i] = ttops_lower(copy[i]);
    return copy;
}

static ttops_span without_suffix(ttops_span text, const char *suffix)
{
    size_t size = strlen(suffix);

    if (text.size >= size && memcmp(text.data + text.size - size, suffix, size) == 0)
        text.size -= size;
    return text;
}

static bool says_nothing(ttops_span segment)
{
    static const char *const generic[] = {"models",
                                          "tests",
                                          "demos",
                                          "experimental",
                                          "wormhole",
                                          "vision",
                                          "classification",
                                          "audio",
                                          "nightly",
                                          "single_card",
                                          "demo",
                                          "pcc",
                                          "segmentation_evaluation"};

    for (size_t i = 0; i < TTOPS_COUNT(generic); i++)
        if (segment.size == strlen(generic[i]) && strncasecmp(segment.data, generic[i], segment.size) == 0)
            return true;
    return false;
}

/* The first folder or file in the path that is particular to the model. */
static ttops_span name_in_path(const char *file)
{
    const char *test_id = strstr(file, "::");
    ttops_span path = {file, test_id ? (size_t)(test_id - file) : strlen(file)};
    ttops_span rest = without_suffix(path, ".py");
    ttops_span name = ttops_span_of("unknown");
    ttops_span segment;

    if (rest.size == path.size)
        rest = without_suffix(path, ".json");
    while (ttops_span_split(&rest, '/', &segment)) {
        if (segment.size >= strlen("test_") && ttops_starts_with(segment.data, "test_"))
            segment = (ttops_span){segment.data + strlen("test_"), segment.size - strlen("test_")};
        if (segment.size == 0)
            continue;
        name = segment;
        if (!says_nothing(segment))
            break;
    }
    return name;
}

static const char *family_of(const ttops_model *model)
{
    /* In upstream's order, which makes DeepSeek-R1-Distill-Qwen a qwen. */
    static const char *const families[] = {"llama",   "qwen",         "deepseek", "mistral",
                                           "whisper", "efficientnet", "resnet",   "bert"};

    for (size_t i = 0; i < TTOPS_COUNT(families); i++)
        if (strcasestr(model->source_file, families[i]) ||
            (model->hf_identifier && strcasestr(model->hf_identifier, families[i])))
            return families[i];
    return NULL;
}

static void split_source(ttops_arena *arena, const char *source, ttops_model *model)
{
    static const char marker[] = "[HF_MODEL:";
    const char *tag = strstr(source, marker);
    const char *end = tag ? strchr(tag, ']') : NULL;
    ttops_span file = {0};
    ttops_span identifier = {0};

    if (end) {
        const char *start = tag + strlen(marker);
        file = ttops_span_trim((ttops_span){source, (size_t)(tag - source)});
        identifier = ttops_span_trim((ttops_span){start, (size_t)(end - start)});
    }
    if (file.size == 0 || identifier.size == 0) {
        model->source_file = ttops_arena_text(arena, source);
        return;
    }
    model->source_file = ttops_arena_copy(arena, file.data, file.size);
    model->hf_identifier = ttops_arena_copy(arena, identifier.data, identifier.size);
}

void ttops_model_of(ttops_arena *arena, const char *source, ttops_model *model)
{
    *model = (ttops_model){0};
    split_source(arena, source && ttops_span_trim(ttops_span_of(source)).size > 0 ? source : "unknown", model);

    const char *slash = model->hf_identifier ? strrchr(model->hf_identifier, '/') : NULL;
    const char *repository = slash && slash[1] != '\0' ? slash + 1 : model->hf_identifier;
    model->name = lowercase_copy(arena, repository ? ttops_span_of(repository) : name_in_path(model->source_file));
    model->family = family_of(model);
}
