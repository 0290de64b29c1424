/* Equal identities pair up in one pass, and when nothing is left over that is all. But a changed argument changes the
 * identity, and "one is missing, one was added" would not say what changed. So a second pass shows each stray entry of
 * the other side to the missing ones, which keep the nearest few; the nearest pairs are matched first; and a third pass
 * reports the strays with their partners. */
#include "tracer/compare/match.h"

/* A hash of the path and value of each scalar that the identity depends on, and of each source, sorted. */
typedef TTOPS_LIST(uint32_t) fingerprint;

static void add_scalars(fingerprint *print, const ttops_json *value, uint32_t path)
{
    if (!ttops_json_is_container(value))
        ttops_list_push(print, ttops_hash_bytes(value->text, value->size, path + value->type));
    for (uint32_t i = 0; i < ttops_json_count(value); i++) {
        const ttops_json *item = &value->items[i];
        uint32_t step =
            item->key ? ttops_hash_bytes(item->key, item->key_size, path) : ttops_hash_bytes(&i, sizeof i, path);
        add_scalars(print, item, step);
    }
}

/* Executions are in order of source, so each is added once. */
static void add_sources(fingerprint *print, const ttops_entry *entry, uint32_t seed)
{
    const char *last = NULL;

    for (size_t i = 0; i < entry->executions.count; i++) {
        const char *source = entry->executions.items[i].key.source;
        if (source && ttops_text_order(source, last) != 0)
            ttops_list_push(print, ttops_hash_bytes(source, strlen(source), seed));
        last = source;
    }
}

static int ascending(const void *left, const void *right)
{
    return TTOPS_ORDER(*(const uint32_t *)left, *(const uint32_t *)right);
}

static ttops_status take_fingerprint(const ttops_entry *entry, ttops_arena *arena, fingerprint *print, ttops_error *err)
{
    enum { ARGUMENTS = 1 << 8, HARDWARE = 2 << 8, MESH = 3 << 8, SOURCE = 4 << 8 };
    ttops_call call;

    ttops_arena_reset(arena);
    if (ttops_entry_call(entry, arena, &call, err) != TTOPS_OK)
        return err->status;

    ttops_json arguments = ttops_hashed_form(arena, call.arguments, TTOPS_RECIPE_CURRENT);
    ttops_platform platform = ttops_platform_of(arena, call.machine, TTOPS_RECIPE_CURRENT);
    print->count = 0;
    add_scalars(print, &arguments, ARGUMENTS);
    add_scalars(print, &platform.hardware, HARDWARE);
    add_scalars(print, &platform.mesh, MESH);
    add_sources(print, entry, SOURCE);
    ttops_list_sort(print, ascending);
    return TTOPS_OK;
}

/* How many scalars only one of the two has; a changed one counts twice. Counting stops past `limit`. */
static size_t distance_between(const fingerprint *left, const fingerprint *right, size_t limit)
{
    size_t distance = 0;
    size_t i = 0;
    size_t j = 0;

    while (i < left->count && j < right->count && distance <= limit) {
        uint32_t first = left->items[i];
        uint32_t second = right->items[j];
        distance += first != second;
        i += first <= second;
        j += first >= second;
    }
    return distance + (left->count - i) + (right->count - j);
}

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
    uint32_t config, index;
    uint32_t earlier; /* the missing one of the same operation before it, or TTOPS_NONE */
    fingerprint print;
    size_t candidate_count;
    candidate candidates[MOST_CANDIDATES]; /* best first */
} sought;

typedef struct {
    const ttops_corpus *original;
    ttops_matching *matching;
    bool *paired; /* for each configuration of the original */
    size_t pairs, strays;

    TTOPS_LIST(sought) missing;
    uint32_t *last_missing;         /* for each operation */
    ttops_intern links;             /* the current and previous hashes of the missing */
    TTOPS_LIST(size_t) link_owners; /* numbered as `links`: an index into `missing` */
    size_t distances;

    uint32_t next_stray; /* strays are numbered as they come, which is the same in each pass */
    uint32_t *partners;  /* for each stray, a configuration of the original or TTOPS_NONE */

    ttops_entry entry; /* scratch from here on */
    ttops_buf body;
    fingerprint print;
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
    return state->matching->receive(state->matching->ctx, &state->entry, other, err);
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

static ttops_status add_missing(matcher *state, uint32_t config, ttops_error *err)
{
    const ttops_corpus_config *stored = &state->original->configs.items[config];
    uint32_t *last = &state->last_missing[stored->operation];
    const char *hash = NULL;
    ttops_hex current;

    if (ttops_corpus_entry(state->original, config, &state->entry, &state->body, err) != TTOPS_OK)
        return err->status;
    for (size_t i = 0; (hash = hash_of(&state->entry, i, &current)) != NULL; i++)
        if (ttops_intern_string(&state->links, hash) == state->link_owners.count)
            ttops_list_push(&state->link_owners, state->missing.count);
    ttops_list_push(&state->missing, (sought){config, stored->origin.configuration, *last});
    *last = (uint32_t)state->missing.count - 1;
    return take_fingerprint(&state->entry, &state->arena, &state->missing.items[*last].print, err);
}

static uint32_t *all_none(size_t count)
{
    uint32_t *numbers = ttops_alloc(count + 1, sizeof *numbers);

    for (size_t i = 0; i < count; i++)
        numbers[i] = TTOPS_NONE;
    return numbers;
}

static ttops_status list_missing(matcher *state, ttops_error *err)
{
    state->last_missing = all_none(ttops_intern_count(&state->original->operations));
    for (uint32_t i = 0; i < state->original->configs.count; i++) {
        if (state->paired[i])
            continue;
        if (state->missing.count == MOST_SOUGHT)
            state->matching->cut_short = state->strays > 0;
        else if (add_missing(state, i, err) != TTOPS_OK)
            return err->status;
    }
    return TTOPS_OK;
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
                                                                          : 4 + missing->print.count / 2;
}

static void offer(matcher *state, sought *missing, const ttops_entry *stray, bool linked)
{
    size_t limit = linked ? UINT32_MAX : farthest_of_interest(missing);
    size_t distance = distance_between(&missing->print, &state->print, limit);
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
    if (take_fingerprint(stray, &state->arena, &state->print, err) != TTOPS_OK)
        return err->status;

    for (size_t i = 0; (hash = hash_of(stray, i, &current)) != NULL; i++) {
        uint32_t link = ttops_intern_find(&state->links, hash, strlen(hash));
        if (link != TTOPS_NONE)
            offer(state, &state->missing.items[state->link_owners.items[link]], stray, true);
    }

    uint32_t operation = ttops_intern_find(&state->original->operations, stray->operation, strlen(stray->operation));
    if (state->distances >= MOST_DISTANCES)
        state->matching->cut_short = true;
    else if (operation != TTOPS_NONE)
        for (uint32_t i = state->last_missing[operation]; i != TTOPS_NONE; i = state->missing.items[i].earlier)
            offer(state, &state->missing.items[i], stray, false);
    state->next_stray++;
    return TTOPS_OK;
}

static void choose_partners(matcher *state)
{
    candidate *all = ttops_alloc(state->missing.count * MOST_CANDIDATES + 1, sizeof *all);
    size_t count = 0;

    state->strays = state->next_stray;
    state->partners = all_none(state->strays);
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
}

static ttops_status report_stray(void *ctx, const ttops_entry *stray, ttops_error *err)
{
    matcher *state = ctx;

    if (find_in_original(state, stray) != TTOPS_NONE)
        return TTOPS_OK;

    uint32_t partner = state->next_stray < state->strays ? state->partners[state->next_stray++] : TTOPS_NONE;
    if (partner != TTOPS_NONE)
        return report(state, partner, stray, err);
    return state->matching->subset ? TTOPS_OK : state->matching->receive(state->matching->ctx, NULL, stray, err);
}

static ttops_status explain_leftovers(matcher *state, const ttops_entry_source *other, ttops_error *err)
{
    if (list_missing(state, err) != TTOPS_OK ||
        (state->missing.count > 0 && other->each(other->source, NULL, consider_stray, state, err) != TTOPS_OK))
        return err->status;
    choose_partners(state);
    state->next_stray = 0;
    if (other->each(other->source, NULL, report_stray, state, err) != TTOPS_OK)
        return err->status;
    for (uint32_t config = 0; config < state->original->configs.count; config++)
        if (!state->paired[config] && report(state, config, NULL, err) != TTOPS_OK)
            return err->status;
    return TTOPS_OK;
}

ttops_status ttops_match(const ttops_corpus *original, const ttops_entry_source *other, ttops_matching *matching,
                         ttops_error *err)
{
    matcher state = {original, matching, ttops_alloc(original->configs.count + 1, sizeof *state.paired)};
    ttops_status status =
        other->each(other->source, matching->subset ? &original->hashes : NULL, pair_by_identity, &state, err);

    if (status == TTOPS_OK && (state.pairs < original->configs.count || state.strays > 0))
        status = explain_leftovers(&state, other, err);

    for (size_t i = 0; i < state.missing.count; i++)
        ttops_list_free(&state.missing.items[i].print);
    ttops_list_free(&state.missing);
    ttops_intern_free(&state.links);
    ttops_list_free(&state.link_owners);
    ttops_entry_free(&state.entry);
    ttops_buf_free(&state.body);
    ttops_list_free(&state.print);
    ttops_arena_free(&state.arena);
    free(state.last_missing);
    free(state.partners);
    free(state.paired);
    return status;
}
