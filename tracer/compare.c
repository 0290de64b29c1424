/* How two entries differ. pairing.c decides which to set side by side. */
#include "tracer/compare.h"

#include "base/json_diff.h"
#include "base/json_write.h"

typedef struct {
    const ttops_difference_sink *sink;
    bool subset;

    const ttops_entry *original, *other;
    ttops_difference difference; /* the one being built */
    ttops_buf path;
    ttops_arena arena;
    ttops_hasher hasher;
} comparison;

const char *ttops_difference_kind_name(ttops_difference_kind kind)
{
    static const char *const names[] = {"missing", "extra", "value", "count", "hash", "storage", "spelling"};

    return names[kind];
}

static void go_to_configuration(comparison *comparer, const ttops_entry *entry, ttops_origin origin)
{
    ttops_buf *path = &comparer->path;

    comparer->difference.in_other = entry != comparer->original;
    comparer->difference.line = origin.line;
    ttops_buf_clear(path);
    ttops_json_path_key(path, "operations");
    ttops_json_path_key(path, entry->operation);
    ttops_json_path_key(path, "configurations");
    ttops_json_path_index(path, origin.configuration);
}

static void go_to_member(comparison *comparer, const ttops_entry *entry, const char *key)
{
    go_to_configuration(comparer, entry, entry->origin);
    ttops_json_path_key(&comparer->path, key);
}

static void go_to_execution(comparison *comparer, const ttops_entry *entry, const ttops_entry_execution *execution)
{
    go_to_configuration(comparer, entry, execution->origin);
    ttops_json_path_key(&comparer->path, "executions");
    ttops_json_path_index(&comparer->path, execution->origin.execution);
}

static void report(comparison *comparer, ttops_difference_kind kind, const char *what, const ttops_json *original,
                   const ttops_json *other)
{
    ttops_difference difference = comparer->difference;

    difference.kind = kind;
    difference.what = what;
    difference.path = ttops_buf_text(&comparer->path);
    difference.original = original;
    difference.other = other;
    comparer->sink->receive(comparer->sink->ctx, &difference);
}

static void report_texts(comparison *comparer, ttops_difference_kind kind, const char *what, const char *original,
                         const char *other)
{
    ttops_json left = ttops_json_make_string(original);
    ttops_json right = ttops_json_make_string(other);

    report(comparer, kind, what, original ? &left : NULL, other ? &right : NULL);
}

/* These four are for ttops_json_diff(), whose path is the comparer's own. */

static void on_argument(void *ctx, const char *path, const ttops_json *original, const ttops_json *other)
{
    report(ctx, TTOPS_DIFFERENCE_VALUE, "an argument differs", original, other);
}

static void on_key(void *ctx, const char *path, const ttops_json *original, const ttops_json *other)
{
    report(ctx, TTOPS_DIFFERENCE_VALUE, "an execution differs", original, other);
}

static void on_spelling(void *ctx, const char *path, const ttops_json *original, const ttops_json *other)
{
    report(ctx, TTOPS_DIFFERENCE_SPELLING, "spelled differently", original, other);
}

static void on_machine(void *ctx, const char *path, const ttops_json *original, const ttops_json *other)
{
    comparison *comparer = ctx;
    bool same_identity = ttops_digest_equal(&comparer->original->hash, &comparer->other->hash);

    if (ttops_json_is_unset(original) && (ttops_json_is_unset(other) || (comparer->subset && same_identity)))
        on_spelling(ctx, path, original, other);
    else
        report(comparer, TTOPS_DIFFERENCE_VALUE, "machine_info differs", original, other);
}

static ttops_status compare_bodies(comparison *comparer, ttops_error *err)
{
    const ttops_entry *entries[] = {comparer->original, comparer->other};
    ttops_json bodies[2];
    ttops_json hashed[2];

    if (entries[0]->body.size == entries[1]->body.size &&
        memcmp(entries[0]->body.data, entries[1]->body.data, entries[0]->body.size) == 0)
        return TTOPS_OK;
    for (size_t side = 0; side < 2; side++) {
        if (ttops_entry_parse_body(entries[side], &comparer->arena, &bodies[side], err) != TTOPS_OK)
            return err->status;
        const ttops_json *arguments = ttops_json_get(&bodies[side], "arguments");
        hashed[side] =
            arguments ? ttops_hashed_form(&comparer->arena, arguments, TTOPS_RECIPE_CURRENT) : ttops_json_make_null();
    }
    go_to_member(comparer, entries[0], "arguments");
    if (ttops_json_diff(&comparer->path, &hashed[0], &hashed[1], on_argument, comparer) == 0) {
        go_to_configuration(comparer, entries[0], entries[0]->origin);
        (void)ttops_json_diff(&comparer->path, &bodies[0], &bodies[1], on_spelling, comparer);
    }
    return TTOPS_OK;
}

/* Compares one member of two spellings, and takes it out of both. */
static void compare_member(comparison *comparer, ttops_json spellings[2], const char *key,
                           ttops_json_difference_fn *on_difference)
{
    const ttops_json *values[] = {ttops_json_get(&spellings[0], key), ttops_json_get(&spellings[1], key)};
    bool both_blank = true;
    size_t path_size = comparer->path.size;

    for (size_t side = 0; side < 2; side++) {
        both_blank &= ttops_json_is_unset(values[side]) || values[side]->size == 0;
        spellings[side] = ttops_json_without(&comparer->arena, &spellings[side], key);
    }
    ttops_json_path_key(&comparer->path, key);
    (void)ttops_json_diff(&comparer->path, values[0], values[1], both_blank ? on_spelling : on_difference, comparer);
    comparer->path.size = path_size;
}

static ttops_status parse_execution(comparison *comparer, const ttops_entry_execution *execution, ttops_json *spelling,
                                    ttops_error *err)
{
    if (ttops_entry_parse_execution(execution, &comparer->arena, spelling, err) != TTOPS_OK)
        return err->status;
    if (spelling->type != TTOPS_JSON_OBJECT)
        *spelling = (ttops_json){.type = TTOPS_JSON_OBJECT};
    return TTOPS_OK;
}

static ttops_status compare_pair(comparison *comparer, const ttops_entry_execution *original,
                                 const ttops_entry_execution *other, ttops_error *err)
{
    bool counts_agree = original->count == other->count || (comparer->subset && other->count > original->count);
    ttops_json spellings[2];

    if (strcmp(original->spelling, other->spelling) != 0) {
        if (parse_execution(comparer, original, &spellings[0], err) != TTOPS_OK ||
            parse_execution(comparer, other, &spellings[1], err) != TTOPS_OK)
            return err->status;
        go_to_execution(comparer, comparer->original, original);
        compare_member(comparer, spellings, "source", on_key);
        compare_member(comparer, spellings, "trace_uid", on_key);
        compare_member(comparer, spellings, "machine_info", on_machine);
        for (size_t side = 0; side < 2; side++) /* these are a database's numbers, and no part of the trace */
            spellings[side] = ttops_json_without(&comparer->arena, &spellings[side], "trace_run_ids");
        (void)ttops_json_diff(&comparer->path, &spellings[0], &spellings[1], on_spelling, comparer);
    }
    if (!counts_agree) {
        ttops_json left = ttops_json_make_integer(&comparer->arena, original->count);
        ttops_json right = ttops_json_make_integer(&comparer->arena, other->count);
        go_to_execution(comparer, comparer->original, original);
        ttops_json_path_key(&comparer->path, "count");
        report(comparer, TTOPS_DIFFERENCE_COUNT, "a count differs", &left, &right);
    }
    return TTOPS_OK;
}

static ttops_status report_unpaired(comparison *comparer, const ttops_entry *entry,
                                    const ttops_entry_execution *execution, ttops_error *err)
{
    ttops_json written;

    if (parse_execution(comparer, execution, &written, err) != TTOPS_OK)
        return err->status;
    written = ttops_json_with(&comparer->arena, &written, "count",
                              ttops_json_make_integer(&comparer->arena, execution->count));
    go_to_execution(comparer, entry, execution);
    if (entry == comparer->original)
        report(comparer, TTOPS_DIFFERENCE_MISSING, "an execution is missing", &written, NULL);
    else
        report(comparer, TTOPS_DIFFERENCE_EXTRA, "an execution was added", NULL, &written);
    return TTOPS_OK;
}

/* Executions of one side whose key the other side lacks. */
typedef struct {
    const ttops_entry_execution **items;
    size_t count;
} leftovers;

/* Takes out the execution that `wanted` most probably became: one that shares half of its key. */
static const ttops_entry_execution *take_likeliest(leftovers *others, const ttops_entry_execution *wanted)
{
    enum { MOST_TRIED = 64 };
    size_t best = 0;
    int best_score = 0;

    for (size_t i = 0; i < others->count && i < MOST_TRIED; i++) {
        const ttops_entry_execution *other = others->items[i];
        bool related = ttops_text_order(other->key.source, wanted->key.source) == 0 ||
                       strcmp(other->key.scope, wanted->key.scope) == 0;
        int score = related ? 1 + (other->count == wanted->count) : 0;
        if (score > best_score) {
            best = i;
            best_score = score;
        }
    }
    if (best_score == 0)
        return NULL;

    const ttops_entry_execution *taken = others->items[best];
    others->items[best] = others->items[--others->count];
    return taken;
}

static ttops_status compare_leftovers(comparison *comparer, const leftovers *originals, leftovers *others,
                                      ttops_error *err)
{
    ttops_status status = TTOPS_OK;

    for (size_t i = 0; status == TTOPS_OK && i < originals->count; i++) {
        const ttops_entry_execution *original = originals->items[i];
        const ttops_entry_execution *other = take_likeliest(others, original);

        /* A pair explains what is wrong, but may come out as mere notes; the key is missing either way. */
        if (!other || comparer->subset || strcmp(original->spelling, other->spelling) == 0)
            status = report_unpaired(comparer, comparer->original, original, err);
        if (other && status == TTOPS_OK)
            status = compare_pair(comparer, original, other, err);
    }
    for (size_t i = 0; status == TTOPS_OK && !comparer->subset && i < others->count; i++)
        status = report_unpaired(comparer, comparer->other, others->items[i], err);
    return status;
}

static ttops_status compare_executions(comparison *comparer, ttops_error *err)
{
    const ttops_entry_execution *left = comparer->original->executions.items;
    const ttops_entry_execution *right = comparer->other->executions.items;
    size_t left_count = comparer->original->executions.count;
    size_t right_count = comparer->other->executions.count;
    leftovers originals = {ttops_arena_alloc(&comparer->arena, left_count * sizeof(void *)), 0};
    leftovers others = {ttops_arena_alloc(&comparer->arena, right_count * sizeof(void *)), 0};
    size_t j = 0;

    if (!originals.items || !others.items)
        return ttops_fail_memory(err);
    for (size_t i = 0; i < left_count; i++) {
        while (j < right_count && ttops_execution_key_order(&right[j].key, &left[i].key) < 0)
            others.items[others.count++] = &right[j++];
        if (j == right_count || ttops_execution_key_order(&right[j].key, &left[i].key) > 0)
            originals.items[originals.count++] = &left[i];
        else if (compare_pair(comparer, &left[i], &right[j++], err) != TTOPS_OK)
            return err->status;
    }
    while (j < right_count)
        others.items[others.count++] = &right[j++];
    return compare_leftovers(comparer, &originals, &others, err);
}

/* A hash that only the other side has is in order if a recipe gives it, or if other files may have brought it. */
static ttops_status is_explained(comparison *comparer, const ttops_previous_hash *hash, bool *explained,
                                 ttops_error *err)
{
    ttops_recipe recipe = TTOPS_RECIPE_UNKNOWN;
    ttops_call call;

    *explained = hash->reproduced || (comparer->subset && !hash->unexplained);
    if (*explained)
        return TTOPS_OK;
    if (ttops_entry_call(comparer->other, &comparer->arena, &call, err) != TTOPS_OK ||
        ttops_recognise_hash(&comparer->hasher, &comparer->arena, &call, hash->text, &recipe, err) != TTOPS_OK)
        return err->status;
    *explained = recipe != TTOPS_RECIPE_UNKNOWN;
    return TTOPS_OK;
}

static const char *place_of(const ttops_previous_hash *hash)
{
    return hash->reproduced || hash->unexplained ? "config_hash" : "previous_hashes";
}

static ttops_status compare_hashes(comparison *comparer, ttops_error *err)
{
    const ttops_entry *original = comparer->original;
    const ttops_entry *other = comparer->other;
    ttops_hex current = ttops_digest_hex(&other->hash);

    for (size_t i = 0; i < original->previous.count; i++) {
        const ttops_previous_hash *hash = &original->previous.items[i];
        if (ttops_entry_has_previous(other, hash->text))
            continue;
        go_to_member(comparer, original, place_of(hash));
        report_texts(comparer, TTOPS_DIFFERENCE_HASH, "a recorded hash is lost", hash->text, current.text);
    }
    for (size_t i = 0; i < other->previous.count; i++) {
        const ttops_previous_hash *hash = &other->previous.items[i];
        bool explained = ttops_entry_has_previous(original, hash->text);
        if (!explained && is_explained(comparer, hash, &explained, err) != TTOPS_OK)
            return err->status;
        if (explained)
            continue;
        go_to_member(comparer, other, place_of(hash));
        report_texts(comparer, TTOPS_DIFFERENCE_HASH, "nothing explains this hash", current.text, hash->text);
    }
    return TTOPS_OK;
}

static ttops_status compare_both(comparison *comparer, ttops_error *err)
{
    const ttops_entry *original = comparer->original;
    const ttops_entry *other = comparer->other;
    bool same_identity = ttops_digest_equal(&original->hash, &other->hash);

    if (!same_identity) {
        go_to_configuration(comparer, original, original->origin);
        report_texts(comparer, TTOPS_DIFFERENCE_MISSING, "a configuration is missing; the nearest has another identity",
                     ttops_digest_hex(&original->hash).text, ttops_digest_hex(&other->hash).text);
    }
    if (strcmp(original->operation, other->operation) != 0) {
        go_to_configuration(comparer, original, original->origin);
        report_texts(comparer, TTOPS_DIFFERENCE_VALUE, "the operation differs", original->operation, other->operation);
    }
    if (compare_bodies(comparer, err) != TTOPS_OK || compare_executions(comparer, err) != TTOPS_OK)
        return err->status;
    return same_identity ? compare_hashes(comparer, err) : TTOPS_OK;
}

static ttops_status compare_entries(void *ctx, const ttops_entry *original, const ttops_entry *other, ttops_error *err)
{
    comparison *comparer = ctx;
    const ttops_entry *subject = original ? original : other;
    ttops_hex hash = ttops_digest_hex(&subject->hash);

    comparer->original = original;
    comparer->other = other;
    comparer->difference = (ttops_difference){.operation = subject->operation, .hash = subject->hash};
    ttops_arena_reset(&comparer->arena);

    if (original && other) {
        if (compare_both(comparer, err) != TTOPS_OK)
            return err->status;
    } else {
        go_to_configuration(comparer, subject, subject->origin);
        if (original)
            report_texts(comparer, TTOPS_DIFFERENCE_MISSING, "a configuration is missing", hash.text, NULL);
        else
            report_texts(comparer, TTOPS_DIFFERENCE_EXTRA, "a configuration was added", NULL, hash.text);
    }
    return comparer->arena.failed ? ttops_fail_memory(err) : ttops_buf_status(&comparer->path, err);
}

ttops_status ttops_compare(const ttops_corpus *original, const ttops_entry_source *other, bool subset,
                           const ttops_difference_sink *sink, ttops_error *err)
{
    comparison comparer = {.sink = sink, .subset = subset};
    ttops_status status = ttops_pair(original, other, &(ttops_pairing){compare_entries, &comparer, subset}, err);

    ttops_buf_free(&comparer.path);
    ttops_arena_free(&comparer.arena);
    ttops_hasher_free(&comparer.hasher);
    return status;
}
