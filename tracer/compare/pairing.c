/* Equal identities pair up in one pass, and when nothing is left over that is all. But a changed argument changes the
 * identity, and "one is missing, one was added" would not say what changed. So a second pass shows each stray entry of
 * the other side to the missing ones, which keep the nearest few; the nearest pairs are matched first; and a third pass
 * reports the strays with their partners. */
#include "tracer/compare/compare.h"

#include "tracer/compare/fingerprint.h"

/* The first two bound the search when two copies have little in common. What is past them stays without a partner. */
enum { MOST_SOUGHT = 50 * 1000, MOST_DISTANCES = 50 * 1000 * 1000, MOST_CANDIDATES = 8 };

/* A stray that a missing configuration may have become. The first three members rank it. */
typedef struct {
    bool unlinked;     /* the two share no recorded hash */
    uint32_t distance; /* of their fingerprints */
    uint32_t gap;      /* between their indices: tracers list configurations in the order of first use */
    uint32_t config, stray;
} candidate;

typedef struct {
    uint32_t config, operation, index;
    ttops_fingerprint fingerprint;
    size_t candidate_count;
    candidate candidates[MOST_CANDIDATES]; /* best first */
} sought;

typedef struct {
    const ttops_corpus *original;
    ttops_pairing *pairing;
    bool *paired; /* for each configuration of the original */
    size_t pairs, strays;

    TTOPS_LIST(sought) missing;     /* by operation */
    ttops_intern links;             /* the current and previous hashes of the missing */
    TTOPS_LIST(size_t) link_owners; /* numbered as `links`: an index into `missing` */
    size_t distances;

    uint32_t next_stray; /* strays are numbered as they come, which is the same in each pass */
    uint32_t *partners;  /* for each stray, a configuration of the original or TTOPS_NONE */

    ttops_entry entry; /* scratch from here on */
    ttops_buf body;
    ttops_fingerprint fingerprint;
    ttops_arena arena;
} matcher;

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

static uint32_t find_in_original(const matcher *state, const ttops_entry *other)
{
    return ttops_intern_find(&state->original->hashes, other->hash.bytes, TTOPS_DIGEST_SIZE);
}

static ttops_status report(matcher *state, uint32_t config, const ttops_entry *other, ttops_error *err)
{
    if (ttops_corpus_entry(state->original, config, &state->entry, &state->body, err) != TTOPS_OK)
        return err->status;
    return state->pairing->receive(state->pairing->ctx, &state->entry, other, err);
}

static ttops_status pair_by_identity(void *ctx, const ttops_entry *other, ttops_error *err)
{
    matcher *state = ctx;
    uint32_t config = find_in_original(state, other);

    if (config == TTOPS_NONE) {
        state->strays++;
        return TTOPS_OK;
    }
    state->pairs++;
    state->paired[config] = true;
    return report(state, config, other, err);
}

/* An entry's current hash for index 0, then its previous ones; NULL after the last. */
static const char *hash_of(const ttops_entry *entry, size_t index, ttops_hex *current)
{
    if (index > 0)
        return index <= entry->previous.count ? entry->previous.items[index - 1].text : NULL;
    *current = ttops_digest_hex(&entry->hash);
    return current->text;
}

static ttops_status describe_missing(matcher *state, size_t index, ttops_error *err)
{
    sought *missing = &state->missing.items[index];
    const char *hash = NULL;
    ttops_hex current;

    if (ttops_corpus_entry(state->original, missing->config, &state->entry, &state->body, err) != TTOPS_OK)
        return err->status;
    for (size_t i = 0; (hash = hash_of(&state->entry, i, &current)) != NULL; i++) {
        uint32_t link = 0;
        if (ttops_intern_add_text(&state->links, hash, &link, err) != TTOPS_OK)
            return err->status;
        if (link == state->link_owners.count && !ttops_list_push(&state->link_owners, index))
            return ttops_fail_memory(err);
    }
    ttops_arena_reset(&state->arena);
    return ttops_fingerprint_of(&state->entry, &state->arena, &missing->fingerprint, err);
}

static int by_operation(const void *left, const void *right)
{
    const sought *first = left;
    const sought *second = right;

    return first->operation != second->operation ? TTOPS_ORDER(first->operation, second->operation)
                                                 : TTOPS_ORDER(first->config, second->config);
}

static ttops_status list_missing(matcher *state, ttops_error *err)
{
    for (uint32_t i = 0; i < state->original->configs.count; i++) {
        const ttops_corpus_config *config = &state->original->configs.items[i];
        if (state->paired[i])
            continue;
        if (state->missing.count == MOST_SOUGHT)
            state->pairing->cut_short = state->strays > 0;
        else if (!ttops_list_push(&state->missing, (sought){i, config->operation, config->origin.configuration}))
            return ttops_fail_memory(err);
    }
    ttops_list_sort(&state->missing, by_operation);
    for (size_t i = 0; i < state->missing.count; i++)
        if (describe_missing(state, i, err) != TTOPS_OK)
            return err->status;
    return TTOPS_OK;
}

static size_t first_missing_of(const matcher *state, uint32_t operation)
{
    size_t low = 0;

    for (size_t high = state->missing.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (state->missing.items[middle].operation < operation)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int nearest_first(const void *left, const void *right)
{
    const candidate *first = left;
    const candidate *second = right;

    if (first->unlinked != second->unlinked)
        return TTOPS_ORDER(first->unlinked, second->unlinked);
    if (first->distance != second->distance)
        return TTOPS_ORDER(first->distance, second->distance);
    if (first->gap != second->gap)
        return TTOPS_ORDER(first->gap, second->gap);
    return first->config != second->config ? TTOPS_ORDER(first->config, second->config)
                                           : TTOPS_ORDER(first->stray, second->stray);
}

static void keep_if_near(sought *missing, candidate offered)
{
    size_t place = missing->candidate_count;

    for (; place > 0 && nearest_first(&offered, &missing->candidates[place - 1]) < 0; place--)
        if (place < MOST_CANDIDATES)
            missing->candidates[place] = missing->candidates[place - 1];
    if (place < MOST_CANDIDATES)
        missing->candidates[place] = offered;
    if (missing->candidate_count < MOST_CANDIDATES)
        missing->candidate_count++;
}

/* Without a link, about a quarter of the values may have changed, and never fewer than two. */
static size_t farthest_of_interest(const sought *missing)
{
    const candidate *worst = &missing->candidates[MOST_CANDIDATES - 1];

    return missing->candidate_count == MOST_CANDIDATES && worst->unlinked ? worst->distance
                                                                          : 4 + missing->fingerprint.count / 2;
}

static void offer(matcher *state, sought *missing, const ttops_entry *stray, bool linked)
{
    size_t limit = linked ? UINT32_MAX : farthest_of_interest(missing);
    size_t distance = ttops_fingerprint_distance(&missing->fingerprint, &state->fingerprint, limit);
    uint32_t index = stray->origin.configuration;
    uint32_t gap = index > missing->index ? index - missing->index : missing->index - index;

    state->distances++;
    if (distance <= limit)
        keep_if_near(missing, (candidate){!linked, (uint32_t)distance, gap, missing->config, state->next_stray});
}

static ttops_status consider_stray(void *ctx, const ttops_entry *stray, ttops_error *err)
{
    matcher *state = ctx;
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

    uint32_t operation = ttops_intern_find(&state->original->operations, stray->operation, strlen(stray->operation));
    if (state->distances < MOST_DISTANCES)
        for (size_t i = first_missing_of(state, operation);
             i < state->missing.count && state->missing.items[i].operation == operation; i++)
            offer(state, &state->missing.items[i], stray, false);
    else
        state->pairing->cut_short = true;
    state->next_stray++;
    return TTOPS_OK;
}

static ttops_status choose_partners(matcher *state, ttops_error *err)
{
    candidate *all = calloc(state->missing.count * MOST_CANDIDATES + 1, sizeof *all);
    size_t count = 0;

    state->strays = state->next_stray;
    state->partners = calloc(state->strays + 1, sizeof *state->partners);
    if (!all || !state->partners) {
        free(all);
        return ttops_fail_memory(err);
    }
    for (size_t i = 0; i < state->strays; i++)
        state->partners[i] = TTOPS_NONE;
    for (size_t i = 0; i < state->missing.count; i++)
        for (size_t j = 0; j < state->missing.items[i].candidate_count; j++)
            all[count++] = state->missing.items[i].candidates[j];

    qsort(all, count, sizeof *all, nearest_first);
    for (size_t i = 0; i < count; i++) {
        if (state->paired[all[i].config] || state->partners[all[i].stray] != TTOPS_NONE)
            continue;
        state->paired[all[i].config] = true;
        state->partners[all[i].stray] = all[i].config;
    }
    free(all);
    return TTOPS_OK;
}

static ttops_status report_stray(void *ctx, const ttops_entry *stray, ttops_error *err)
{
    matcher *state = ctx;

    if (find_in_original(state, stray) != TTOPS_NONE)
        return TTOPS_OK;

    uint32_t partner = state->next_stray < state->strays ? state->partners[state->next_stray++] : TTOPS_NONE;
    if (partner != TTOPS_NONE)
        return report(state, partner, stray, err);
    return state->pairing->subset ? TTOPS_OK : state->pairing->receive(state->pairing->ctx, NULL, stray, err);
}

static ttops_status explain_leftovers(matcher *state, const ttops_entry_source *other, ttops_error *err)
{
    if (list_missing(state, err) != TTOPS_OK ||
        (state->missing.count > 0 && other->each(other->source, NULL, consider_stray, state, err) != TTOPS_OK) ||
        choose_partners(state, err) != TTOPS_OK)
        return err->status;
    state->next_stray = 0;
    if (other->each(other->source, NULL, report_stray, state, err) != TTOPS_OK)
        return err->status;
    for (uint32_t config = 0; config < state->original->configs.count; config++)
        if (!state->paired[config] && report(state, config, NULL, err) != TTOPS_OK)
            return err->status;
    return TTOPS_OK;
}

ttops_status ttops_pair(const ttops_corpus *original, const ttops_entry_source *other, ttops_pairing *pairing,
                        ttops_error *err)
{
    matcher state = {.original = original, .pairing = pairing};

    state.paired = calloc(original->configs.count + 1, sizeof *state.paired);
    if (!state.paired)
        return ttops_fail_memory(err);

    ttops_status status =
        other->each(other->source, pairing->subset ? &original->hashes : NULL, pair_by_identity, &state, err);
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
    free(state.partners);
    free(state.paired);
    return status;
}
