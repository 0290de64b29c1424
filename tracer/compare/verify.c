/* How two entries differ. pairing.c decides which to set side by side. */
#include "tracer/compare/compare.h"

#include "base/json/json.h"
#include "tracer/compare/comparer.h"

const char *ttops_difference_kind_name(ttops_difference_kind kind)
{
    static const char *const names[] = {"missing", "extra", "value", "count", "hash", "storage", "spelling"};

    return names[kind];
}

static void go_to_member(ttops_comparer *comparer, const ttops_entry *entry, const char *key)
{
    ttops_comparer_go_to(comparer, entry, entry->origin);
    ttops_json_path_key(&comparer->path, key);
}

static void report_texts(ttops_comparer *comparer, ttops_difference_kind kind, const char *what, const char *original,
                         const char *other)
{
    ttops_json left = ttops_json_make_string(original);
    ttops_json right = ttops_json_make_string(other);

    ttops_comparer_report(comparer, kind, what, original ? &left : NULL, other ? &right : NULL);
}

/* For ttops_json_diff(), whose path is the comparer's own. */
static void on_argument(void *ctx, const char *path, const ttops_json *original, const ttops_json *other)
{
    ttops_comparer_report(ctx, TTOPS_DIFFERENCE_VALUE, "an argument differs", original, other);
}

static ttops_status compare_bodies(ttops_comparer *comparer, ttops_error *err)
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
        ttops_comparer_go_to(comparer, entries[0], entries[0]->origin);
        (void)ttops_json_diff(&comparer->path, &bodies[0], &bodies[1], ttops_comparer_note_spelling, comparer);
    }
    return TTOPS_OK;
}

/* A hash that only the other side has is in order if a recipe gives it, or if other files may have brought it. */
static ttops_status is_explained(ttops_comparer *comparer, const ttops_previous_hash *hash, bool *explained,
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

static ttops_status compare_hashes(ttops_comparer *comparer, ttops_error *err)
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

static ttops_status compare_both(ttops_comparer *comparer, ttops_error *err)
{
    const ttops_entry *original = comparer->original;
    const ttops_entry *other = comparer->other;
    bool same_identity = ttops_digest_equal(&original->hash, &other->hash);

    if (!same_identity) {
        ttops_comparer_go_to(comparer, original, original->origin);
        report_texts(comparer, TTOPS_DIFFERENCE_MISSING, "a configuration is missing; the nearest has another identity",
                     ttops_digest_hex(&original->hash).text, ttops_digest_hex(&other->hash).text);
    }
    if (strcmp(original->operation, other->operation) != 0) {
        ttops_comparer_go_to(comparer, original, original->origin);
        report_texts(comparer, TTOPS_DIFFERENCE_VALUE, "the operation differs", original->operation, other->operation);
    }
    if (compare_bodies(comparer, err) != TTOPS_OK || ttops_compare_executions(comparer, err) != TTOPS_OK)
        return err->status;
    return same_identity ? compare_hashes(comparer, err) : TTOPS_OK;
}

static ttops_status compare_entries(void *ctx, const ttops_entry *original, const ttops_entry *other, ttops_error *err)
{
    ttops_comparer *comparer = ctx;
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
        ttops_comparer_go_to(comparer, subject, subject->origin);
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
    ttops_comparer comparer = {.sink = sink, .subset = subset};
    ttops_status status = ttops_pair(original, other, &(ttops_pairing){compare_entries, &comparer, subset}, err);

    ttops_buf_free(&comparer.path);
    ttops_buf_free(&comparer.machines[0]);
    ttops_buf_free(&comparer.machines[1]);
    ttops_arena_free(&comparer.arena);
    ttops_hasher_free(&comparer.hasher);
    return status;
}
