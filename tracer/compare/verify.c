/* How two entries differ. match.c decides which to set side by side. */
#include "tracer/compare/compare.h"

#include "tracer/compare/match.h"

/* Two entries, and the place in them that has been reached. */
typedef struct {
    const ttops_difference_sink *sink;
    bool subset;

    const ttops_entry *original, *other;
    ttops_difference difference; /* the one being built */
    ttops_buf path;
    ttops_arena arena;
    ttops_hasher hasher;
} comparer;

/* Moves to a configuration of `entry`, which is one of the two. */
static void go_to(comparer *state, const ttops_entry *entry, ttops_origin origin)
{
    ttops_buf *path = &state->path;

    state->difference.in_other = entry != state->original;
    state->difference.line = origin.line;
    ttops_buf_clear(path);
    ttops_json_path_key(path, "operations");
    ttops_json_path_key(path, entry->operation);
    ttops_json_path_key(path, "configurations");
    ttops_json_path_index(path, origin.configuration);
}

static void report(comparer *state, ttops_difference_kind kind, const char *what, const ttops_json *original,
                   const ttops_json *other)
{
    ttops_difference difference = state->difference;

    difference.kind = kind;
    difference.what = what;
    difference.path = ttops_buf_text(&state->path);
    difference.original = original;
    difference.other = other;
    state->sink->receive(state->sink->ctx, &difference);
}

/* This and each on_...() is for ttops_json_diff() on the comparer's own path. */
static void note_spelling(void *ctx, const char *path, const ttops_json *original, const ttops_json *other)
{
    report(ctx, TTOPS_DIFFERENCE_SPELLING, "spelled differently", original, other);
}

/* Executions. */

static void go_to_execution(comparer *state, const ttops_entry *entry, const ttops_entry_execution *execution)
{
    go_to(state, entry, execution->origin);
    ttops_json_path_key(&state->path, "executions");
    ttops_json_path_index(&state->path, execution->origin.execution);
}

static void on_key(void *ctx, const char *path, const ttops_json *original, const ttops_json *other)
{
    report(ctx, TTOPS_DIFFERENCE_VALUE, "an execution differs", original, other);
}

static void on_machine(void *ctx, const char *path, const ttops_json *original, const ttops_json *other)
{
    comparer *state = ctx;
    bool same_identity = ttops_digest_equal(&state->original->hash, &state->other->hash);

    if (ttops_json_is_unset(original) && (ttops_json_is_unset(other) || (state->subset && same_identity)))
        note_spelling(ctx, path, original, other);
    else
        report(state, TTOPS_DIFFERENCE_VALUE, "machine_info differs", original, other);
}

/* Compares one member of two spellings, and takes it out of both. */
static void compare_member(comparer *state, ttops_json spellings[2], const char *key,
                           ttops_json_difference_fn *on_difference)
{
    const ttops_json *values[] = {ttops_json_get(&spellings[0], key), ttops_json_get(&spellings[1], key)};
    bool both_blank = true;
    size_t path_size = state->path.size;

    for (size_t side = 0; side < 2; side++) {
        both_blank &= ttops_json_is_unset(values[side]) || values[side]->size == 0;
        spellings[side] = ttops_json_without(&state->arena, &spellings[side], key);
    }
    ttops_json_path_key(&state->path, key);
    (void)ttops_json_diff(&state->path, values[0], values[1], both_blank ? note_spelling : on_difference, state);
    state->path.size = path_size;
}

static ttops_status parse_execution(comparer *state, const ttops_entry_execution *execution, ttops_json *spelling,
                                    ttops_error *err)
{
    if (ttops_entry_parse_execution(execution, &state->arena, spelling, err) != TTOPS_OK)
        return err->status;
    if (spelling->type != TTOPS_JSON_OBJECT)
        *spelling = (ttops_json){.type = TTOPS_JSON_OBJECT};
    return TTOPS_OK;
}

static ttops_status compare_pair(comparer *state, const ttops_entry_execution *original,
                                 const ttops_entry_execution *other, ttops_error *err)
{
    bool counts_agree = original->count == other->count || (state->subset && other->count > original->count);
    ttops_json spellings[2];

    if (strcmp(original->spelling, other->spelling) != 0) {
        if (parse_execution(state, original, &spellings[0], err) != TTOPS_OK ||
            parse_execution(state, other, &spellings[1], err) != TTOPS_OK)
            return err->status;
        go_to_execution(state, state->original, original);
        compare_member(state, spellings, "source", on_key);
        compare_member(state, spellings, "trace_uid", on_key);
        compare_member(state, spellings, "machine_info", on_machine);
        for (size_t side = 0; side < 2; side++) /* these are a database's numbers, and no part of the trace */
            spellings[side] = ttops_json_without(&state->arena, &spellings[side], "trace_run_ids");
        (void)ttops_json_diff(&state->path, &spellings[0], &spellings[1], note_spelling, state);
    }
    if (!counts_agree) {
        ttops_json left = ttops_json_make_integer(&state->arena, original->count);
        ttops_json right = ttops_json_make_integer(&state->arena, other->count);
        go_to_execution(state, state->original, original);
        ttops_json_path_key(&state->path, "count");
        report(state, TTOPS_DIFFERENCE_COUNT, "a count differs", &left, &right);
    }
    return TTOPS_OK;
}

static ttops_status report_unpaired(comparer *state, const ttops_entry *entry, const ttops_entry_execution *execution,
                                    ttops_error *err)
{
    ttops_json written;

    if (parse_execution(state, execution, &written, err) != TTOPS_OK)
        return err->status;
    written =
        ttops_json_with(&state->arena, &written, "count", ttops_json_make_integer(&state->arena, execution->count));
    go_to_execution(state, entry, execution);
    if (entry == state->original)
        report(state, TTOPS_DIFFERENCE_MISSING, "an execution is missing", &written, NULL);
    else
        report(state, TTOPS_DIFFERENCE_EXTRA, "an execution was added", NULL, &written);
    return TTOPS_OK;
}

/* Executions of one side whose key or machine the other side lacks. */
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

static ttops_status compare_leftovers(comparer *state, const leftovers *originals, leftovers *others, ttops_error *err)
{
    ttops_status status = TTOPS_OK;

    for (size_t i = 0; status == TTOPS_OK && i < originals->count; i++) {
        const ttops_entry_execution *original = originals->items[i];
        const ttops_entry_execution *other = take_likeliest(others, original);

        /* A pair explains what is wrong, but may come out as mere notes; the key is missing either way. */
        if (!other || state->subset || strcmp(original->spelling, other->spelling) == 0)
            status = report_unpaired(state, state->original, original, err);
        if (other && status == TTOPS_OK)
            status = compare_pair(state, original, other, err);
    }
    for (size_t i = 0; status == TTOPS_OK && !state->subset && i < others->count; i++)
        status = report_unpaired(state, state->other, others->items[i], err);
    return status;
}

/* Takes the executions of `key` off the front, if they are there. */
static ttops_stretch take_key(ttops_stretch *rest, ttops_execution_key key)
{
    ttops_stretch taken = {rest->items, 0};

    for (; rest->count > 0 && ttops_execution_key_order(&rest->items->key, &key) == 0; rest->items++, rest->count--)
        taken.count++;
    return taken;
}

static ttops_status order_machines(comparer *state, const ttops_entry_execution *original,
                                   const ttops_entry_execution *other, int *order, ttops_error *err)
{
    ttops_json left;
    ttops_json right;

    if (parse_execution(state, original, &left, err) != TTOPS_OK ||
        parse_execution(state, other, &right, err) != TTOPS_OK)
        return err->status;
    *order = strcmp(ttops_machine_key(&state->arena, ttops_json_get(&left, "machine_info")),
                    ttops_machine_key(&state->arena, ttops_json_get(&right, "machine_info")));
    return TTOPS_OK;
}

/* An original that has one machine may have added up what the other side has apart. */
static ttops_status compare_with_total(comparer *state, const ttops_entry_execution *original, ttops_stretch others,
                                       ttops_error *err)
{
    ttops_entry_execution whole = others.items[0];

    for (size_t i = 1; i < others.count; i++) {
        int order = 0;
        if (order_machines(state, original, &others.items[i], &order, err) != TTOPS_OK)
            return err->status;
        if (order == 0)
            whole.spelling = others.items[i].spelling;
        whole.count += others.items[i].count;
    }
    return compare_pair(state, original, &whole, err);
}

/* Pairs the executions of one key by their machines. */
static ttops_status compare_key(comparer *state, ttops_stretch left, ttops_stretch right, leftovers unpaired[2],
                                ttops_error *err)
{
    if (left.count == 1 && (right.count == 1 || (right.count > 1 && state->subset)))
        return compare_with_total(state, left.items, right, err);
    for (size_t i = 0, j = 0; i < left.count || j < right.count;) {
        int order = i < left.count ? -1 : 1;
        if (i < left.count && j < right.count &&
            order_machines(state, &left.items[i], &right.items[j], &order, err) != TTOPS_OK)
            return err->status;
        if (order < 0)
            unpaired[0].items[unpaired[0].count++] = &left.items[i++];
        else if (order > 0)
            unpaired[1].items[unpaired[1].count++] = &right.items[j++];
        else if (compare_pair(state, &left.items[i++], &right.items[j++], err) != TTOPS_OK)
            return err->status;
    }
    return TTOPS_OK;
}

static ttops_status compare_executions(comparer *state, ttops_error *err)
{
    ttops_stretch left = {state->original->executions.items, state->original->executions.count};
    ttops_stretch right = {state->other->executions.items, state->other->executions.count};
    leftovers unpaired[] = {{ttops_arena_alloc(&state->arena, left.count * sizeof(void *)), 0},
                            {ttops_arena_alloc(&state->arena, right.count * sizeof(void *)), 0}};

    while (left.count > 0 || right.count > 0) {
        bool left_first =
            right.count == 0 || (left.count > 0 && ttops_execution_key_order(&left.items->key, &right.items->key) < 0);
        ttops_execution_key key = left_first ? left.items->key : right.items->key;
        if (compare_key(state, take_key(&left, key), take_key(&right, key), unpaired, err) != TTOPS_OK)
            return err->status;
    }
    return compare_leftovers(state, &unpaired[0], &unpaired[1], err);
}

/* Configurations. */

const char *ttops_difference_kind_name(ttops_difference_kind kind)
{
    static const char *const names[] = {"missing", "extra", "value", "count", "hash", "storage", "spelling"};

    return names[kind];
}

static void go_to_member(comparer *state, const ttops_entry *entry, const char *key)
{
    go_to(state, entry, entry->origin);
    ttops_json_path_key(&state->path, key);
}

static void report_texts(comparer *state, ttops_difference_kind kind, const char *what, const char *original,
                         const char *other)
{
    ttops_json left = ttops_json_make_string(original);
    ttops_json right = ttops_json_make_string(other);

    report(state, kind, what, original ? &left : NULL, other ? &right : NULL);
}

static void on_argument(void *ctx, const char *path, const ttops_json *original, const ttops_json *other)
{
    report(ctx, TTOPS_DIFFERENCE_VALUE, "an argument differs", original, other);
}

static ttops_status compare_bodies(comparer *state, ttops_error *err)
{
    const ttops_entry *entries[] = {state->original, state->other};
    ttops_json bodies[2];
    ttops_json hashed[2];

    if (entries[0]->body.size == entries[1]->body.size &&
        memcmp(entries[0]->body.data, entries[1]->body.data, entries[0]->body.size) == 0)
        return TTOPS_OK;
    for (size_t side = 0; side < 2; side++) {
        if (ttops_entry_parse_body(entries[side], &state->arena, &bodies[side], err) != TTOPS_OK)
            return err->status;
        const ttops_json *arguments = ttops_json_get(&bodies[side], "arguments");
        hashed[side] =
            arguments ? ttops_hashed_form(&state->arena, arguments, TTOPS_RECIPE_CURRENT) : ttops_json_make_null();
    }
    go_to_member(state, entries[0], "arguments");
    if (ttops_json_diff(&state->path, &hashed[0], &hashed[1], on_argument, state) == 0) {
        go_to(state, entries[0], entries[0]->origin);
        (void)ttops_json_diff(&state->path, &bodies[0], &bodies[1], note_spelling, state);
    }
    return TTOPS_OK;
}

static const char *place_of(const ttops_previous_hash *hash)
{
    return hash->reproduced || hash->unexplained ? "config_hash" : "previous_hashes";
}

static ttops_status compare_hashes(comparer *state, ttops_error *err)
{
    const ttops_entry *original = state->original;
    const ttops_entry *other = state->other;
    ttops_hex current = ttops_digest_hex(&other->hash);

    for (size_t i = 0; i < original->previous.count; i++) {
        const ttops_previous_hash *hash = &original->previous.items[i];
        if (ttops_entry_has_previous(other, hash->text))
            continue;
        go_to_member(state, original, place_of(hash));
        report_texts(state, TTOPS_DIFFERENCE_HASH, "a recorded hash is lost", hash->text, current.text);
    }
    /* A hash that only the other side has is in order if a recipe gives it, or if other files may have brought it. */
    for (size_t i = 0; i < other->previous.count; i++) {
        const ttops_previous_hash *hash = &other->previous.items[i];
        ttops_call call;

        if (hash->reproduced || (state->subset && !hash->unexplained) || ttops_entry_has_previous(original, hash->text))
            continue;
        if (ttops_entry_call(other, &state->arena, &call, err) != TTOPS_OK)
            return err->status;
        if (ttops_recognise_hash(&state->hasher, &state->arena, &call, hash->text) != TTOPS_RECIPE_UNKNOWN)
            continue;
        go_to_member(state, other, place_of(hash));
        report_texts(state, TTOPS_DIFFERENCE_HASH, "nothing explains this hash", current.text, hash->text);
    }
    return TTOPS_OK;
}

static ttops_status compare_both(comparer *state, ttops_error *err)
{
    const ttops_entry *original = state->original;
    const ttops_entry *other = state->other;
    bool same_identity = ttops_digest_equal(&original->hash, &other->hash);

    go_to(state, original, original->origin);
    if (!same_identity)
        report_texts(state, TTOPS_DIFFERENCE_MISSING, "a configuration is missing; the nearest has another identity",
                     ttops_digest_hex(&original->hash).text, ttops_digest_hex(&other->hash).text);
    if (strcmp(original->operation, other->operation) != 0)
        report_texts(state, TTOPS_DIFFERENCE_VALUE, "the operation differs", original->operation, other->operation);
    if (compare_bodies(state, err) != TTOPS_OK || compare_executions(state, err) != TTOPS_OK)
        return err->status;
    return same_identity ? compare_hashes(state, err) : TTOPS_OK;
}

static ttops_status compare_entries(void *ctx, const ttops_entry *original, const ttops_entry *other, ttops_error *err)
{
    comparer *state = ctx;
    const ttops_entry *subject = original ? original : other;
    ttops_hex hash = ttops_digest_hex(&subject->hash);

    state->original = original;
    state->other = other;
    state->difference = (ttops_difference){.operation = subject->operation, .hash = subject->hash};
    ttops_arena_reset(&state->arena);

    if (original && other)
        return compare_both(state, err);
    go_to(state, subject, subject->origin);
    if (original)
        report_texts(state, TTOPS_DIFFERENCE_MISSING, "a configuration is missing", hash.text, NULL);
    else
        report_texts(state, TTOPS_DIFFERENCE_EXTRA, "a configuration was added", NULL, hash.text);
    return TTOPS_OK;
}

ttops_status ttops_compare(const ttops_corpus *original, const ttops_entry_source *other, bool subset,
                           const ttops_difference_sink *sink, ttops_error *err)
{
    comparer state = {.sink = sink, .subset = subset};
    ttops_status status = ttops_match(original, other, &(ttops_matching){compare_entries, &state, subset}, err);

    ttops_buf_free(&state.path);
    ttops_arena_free(&state.arena);
    ttops_hasher_free(&state.hasher);
    return status;
}
