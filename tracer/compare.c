/* Decides which entries to set side by side.
 *
 * Equal identities pair up in one pass, and when nothing is left over that is all. But a changed argument changes the
 * identity, and "one is missing, one was added" would not say what changed. So two more passes find, for each missing
 * configuration, the stray one that it became, and report the two as a pair. */
#include "tracer/compare.h"

#include "tracer/compare_entry.h"
#include "tracer/fingerprint.h"

/* Bounds the search when two copies have little in common. What is past them is reported as missing and added. */
enum { MOST_SOUGHT = 10000, MOST_DISTANCES = 10 * 1000 * 1000 };

/* Added to the distance of a candidate that shares no recorded hash with the missing configuration. */
#define UNLINKED (SIZE_MAX / 2)

typedef struct {
    uint32_t config;
    const char *operation;
    ttops_fingerprint fingerprint;
    size_t score; /* of the best candidate so far; SIZE_MAX for none */
    ttops_digest candidate;
} sought;

typedef struct {
    const ttops_corpus *original;
    ttops_comparer comparer;
    bool *paired; /* for each configuration of the original */
    size_t pairs, strays;

    TTOPS_LIST(sought) missing;
    ttops_intern links;             /* the current and previous hashes of the missing */
    TTOPS_LIST(size_t) link_owners; /* numbered as `links`: an index into `missing` */
    size_t distances;

    ttops_entry entry; /* scratch from here on */
    ttops_buf body;
    ttops_fingerprint fingerprint;
    ttops_arena arena;
} comparison;

const char *ttops_difference_kind_name(ttops_difference_kind kind)
{
    static const char *const names[] = {"missing", "extra", "value", "count", "hash", "storage", "spelling"};

    return names[kind];
}

ttops_status ttops_corpus_each(void *source, const ttops_intern *only, ttops_entry_fn *receive, void *ctx,
                               ttops_error *err)
{
    const ttops_corpus *corpus = source;
    ttops_entry entry = {0};
    ttops_buf body = {0};
    ttops_status status = TTOPS_OK;

    for (uint32_t config = 0; status == TTOPS_OK && config < corpus->configs.count; config++) {
        if (only &&
            ttops_intern_find(only, ttops_intern_text(&corpus->hashes, config), TTOPS_DIGEST_SIZE) == TTOPS_NONE)
            continue;
        status = ttops_corpus_entry(corpus, config, &entry, &body, err);
        if (status == TTOPS_OK)
            status = receive(ctx, &entry, err);
    }
    ttops_entry_free(&entry);
    ttops_buf_free(&body);
    return status;
}

static uint32_t find_in_original(const comparison *state, const ttops_entry *other)
{
    return ttops_intern_find(&state->original->hashes, other->hash.bytes, TTOPS_DIGEST_SIZE);
}

static ttops_status compare_with(comparison *state, uint32_t config, const ttops_entry *other, ttops_error *err)
{
    state->paired[config] = true;
    if (ttops_corpus_entry(state->original, config, &state->entry, &state->body, err) != TTOPS_OK)
        return err->status;
    return ttops_compare_entries(&state->comparer, &state->entry, other, err);
}

static ttops_status pair_by_identity(void *ctx, const ttops_entry *other, ttops_error *err)
{
    comparison *state = ctx;
    uint32_t config = find_in_original(state, other);

    if (config == TTOPS_NONE) {
        state->strays++;
        return TTOPS_OK;
    }
    state->pairs++;
    return compare_with(state, config, other, err);
}

/* An entry's current hash for index 0, then its previous ones; NULL after the last. */
static const char *hash_of(const ttops_entry *entry, size_t index, ttops_hex *current)
{
    if (index > 0)
        return index <= entry->previous.count ? entry->previous.items[index - 1].text : NULL;
    *current = ttops_digest_hex(&entry->hash);
    return current->text;
}

static ttops_status seek(comparison *state, uint32_t config, ttops_error *err)
{
    const char *hash = NULL;
    ttops_hex current;

    if (ttops_corpus_entry(state->original, config, &state->entry, &state->body, err) != TTOPS_OK)
        return err->status;
    for (size_t i = 0; (hash = hash_of(&state->entry, i, &current)) != NULL; i++) {
        uint32_t link = 0;
        if (ttops_intern_add_text(&state->links, hash, &link, err) != TTOPS_OK)
            return err->status;
        if (link == state->link_owners.count && !ttops_list_push(&state->link_owners, state->missing.count))
            return ttops_fail_memory(err);
    }
    if (!ttops_list_push(&state->missing,
                         (sought){.config = config, .operation = state->entry.operation, .score = SIZE_MAX}))
        return ttops_fail_memory(err);
    ttops_arena_reset(&state->arena);
    return ttops_fingerprint_of(&state->entry, &state->arena,
                                &state->missing.items[state->missing.count - 1].fingerprint, err);
}

static void offer(comparison *state, sought *missing, const ttops_entry *stray, bool linked)
{
    size_t distance = ttops_fingerprint_distance(&missing->fingerprint, &state->fingerprint);
    size_t score = distance + (linked ? 0 : UNLINKED);

    state->distances++;
    if (score < missing->score && (linked || distance <= 4 + missing->fingerprint.count / 2)) {
        missing->score = score;
        missing->candidate = stray->hash;
    }
}

static ttops_status consider_stray(void *ctx, const ttops_entry *stray, ttops_error *err)
{
    comparison *state = ctx;
    const char *hash = NULL;
    ttops_hex current;

    if (find_in_original(state, stray) != TTOPS_NONE)
        return TTOPS_OK;
    ttops_arena_reset(&state->arena);
    if (ttops_fingerprint_of(stray, &state->arena, &state->fingerprint, err) != TTOPS_OK)
        return err->status;

    for (size_t i = 0; (hash = hash_of(stray, i, &current)) != NULL; i++) {
        uint32_t link = ttops_intern_find(&state->links, hash, strlen(hash));
        if (link != TTOPS_NONE)
            offer(state, &state->missing.items[state->link_owners.items[link]], stray, true);
    }
    for (size_t i = 0; i < state->missing.count && state->distances < MOST_DISTANCES; i++)
        if (state->missing.items[i].score >= UNLINKED &&
            strcmp(state->missing.items[i].operation, stray->operation) == 0)
            offer(state, &state->missing.items[i], stray, false);
    return TTOPS_OK;
}

static ttops_status report_stray(void *ctx, const ttops_entry *stray, ttops_error *err)
{
    comparison *state = ctx;
    bool claimed = false;

    if (find_in_original(state, stray) != TTOPS_NONE)
        return TTOPS_OK;
    for (size_t i = 0; i < state->missing.count; i++) {
        const sought *missing = &state->missing.items[i];
        if (missing->score == SIZE_MAX || !ttops_digest_equal(&missing->candidate, &stray->hash))
            continue;
        claimed = true;
        if (compare_with(state, missing->config, stray, err) != TTOPS_OK)
            return err->status;
    }
    return claimed || state->comparer.subset ? TTOPS_OK : ttops_compare_entries(&state->comparer, NULL, stray, err);
}

static ttops_status explain_leftovers(comparison *state, const ttops_entry_source *other, ttops_error *err)
{
    size_t total = state->original->configs.count;

    for (uint32_t config = 0; config < total && state->missing.count < MOST_SOUGHT; config++)
        if (!state->paired[config] && seek(state, config, err) != TTOPS_OK)
            return err->status;
    if ((state->missing.count > 0 && other->each(other->source, NULL, consider_stray, state, err) != TTOPS_OK) ||
        other->each(other->source, NULL, report_stray, state, err) != TTOPS_OK)
        return err->status;
    for (uint32_t config = 0; config < total; config++)
        if (!state->paired[config] && compare_with(state, config, NULL, err) != TTOPS_OK)
            return err->status;
    return TTOPS_OK;
}

ttops_status ttops_compare(const ttops_corpus *original, const ttops_entry_source *other, bool subset,
                           const ttops_difference_sink *sink, ttops_error *err)
{
    comparison state = {.original = original, .comparer = {.sink = sink, .subset = subset}};

    state.paired = calloc(original->configs.count + 1, sizeof *state.paired);
    if (!state.paired)
        return ttops_fail_memory(err);

    ttops_status status = other->each(other->source, subset ? &original->hashes : NULL, pair_by_identity, &state, err);
    if (status == TTOPS_OK && (state.pairs < original->configs.count || state.strays > 0))
        status = explain_leftovers(&state, other, err);

    for (size_t i = 0; i < state.missing.count; i++)
        ttops_list_free(&state.missing.items[i].fingerprint);
    ttops_list_free(&state.missing);
    ttops_intern_free(&state.links);
    ttops_list_free(&state.link_owners);
    ttops_entry_free(&state.entry);
    ttops_buf_free(&state.body);
    ttops_list_free(&state.fingerprint);
    ttops_arena_free(&state.arena);
    ttops_comparer_free(&state.comparer);
    free(state.paired);
    return status;
}
