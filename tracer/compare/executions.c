/* How the executions of two entries differ. */
#include "base/json/json.h"
#include "tracer/compare/comparer.h"

static void go_to_execution(ttops_comparer *comparer, const ttops_entry *entry, const ttops_entry_execution *execution)
{
    ttops_comparer_go_to(comparer, entry, execution->origin);
    ttops_json_path_key(&comparer->path, "executions");
    ttops_json_path_index(&comparer->path, execution->origin.execution);
}

/* These two are for ttops_json_diff(), whose path is the comparer's own. */

static void on_key(void *ctx, const char *path, const ttops_json *original, const ttops_json *other)
{
    ttops_comparer_report(ctx, TTOPS_DIFFERENCE_VALUE, "an execution differs", original, other);
}

static void on_machine(void *ctx, const char *path, const ttops_json *original, const ttops_json *other)
{
    ttops_comparer *comparer = ctx;
    bool same_identity = ttops_digest_equal(&comparer->original->hash, &comparer->other->hash);

    if (ttops_json_is_unset(original) && (ttops_json_is_unset(other) || (comparer->subset && same_identity)))
        ttops_comparer_note_spelling(ctx, path, original, other);
    else
        ttops_comparer_report(comparer, TTOPS_DIFFERENCE_VALUE, "machine_info differs", original, other);
}

/* Compares one member of two spellings, and takes it out of both. */
static void compare_member(ttops_comparer *comparer, ttops_json spellings[2], const char *key,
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
    (void)ttops_json_diff(&comparer->path, values[0], values[1],
                          both_blank ? ttops_comparer_note_spelling : on_difference, comparer);
    comparer->path.size = path_size;
}

static ttops_status parse_execution(ttops_comparer *comparer, const ttops_entry_execution *execution,
                                    ttops_json *spelling, ttops_error *err)
{
    if (ttops_entry_parse_execution(execution, &comparer->arena, spelling, err) != TTOPS_OK)
        return err->status;
    if (spelling->type != TTOPS_JSON_OBJECT)
        *spelling = (ttops_json){.type = TTOPS_JSON_OBJECT};
    return TTOPS_OK;
}

static ttops_status compare_pair(ttops_comparer *comparer, const ttops_entry_execution *original,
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
        (void)ttops_json_diff(&comparer->path, &spellings[0], &spellings[1], ttops_comparer_note_spelling, comparer);
    }
    if (!counts_agree) {
        ttops_json left = ttops_json_make_integer(&comparer->arena, original->count);
        ttops_json right = ttops_json_make_integer(&comparer->arena, other->count);
        go_to_execution(comparer, comparer->original, original);
        ttops_json_path_key(&comparer->path, "count");
        ttops_comparer_report(comparer, TTOPS_DIFFERENCE_COUNT, "a count differs", &left, &right);
    }
    return TTOPS_OK;
}

static ttops_status report_unpaired(ttops_comparer *comparer, const ttops_entry *entry,
                                    const ttops_entry_execution *execution, ttops_error *err)
{
    ttops_json written;

    if (parse_execution(comparer, execution, &written, err) != TTOPS_OK)
        return err->status;
    written = ttops_json_with(&comparer->arena, &written, "count",
                              ttops_json_make_integer(&comparer->arena, execution->count));
    go_to_execution(comparer, entry, execution);
    if (entry == comparer->original)
        ttops_comparer_report(comparer, TTOPS_DIFFERENCE_MISSING, "an execution is missing", &written, NULL);
    else
        ttops_comparer_report(comparer, TTOPS_DIFFERENCE_EXTRA, "an execution was added", NULL, &written);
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

static ttops_status compare_leftovers(ttops_comparer *comparer, const leftovers *originals, leftovers *others,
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

/* Consecutive executions of an entry. */
typedef struct {
    const ttops_entry_execution *items;
    size_t count;
} stretch;

/* Takes the executions of `key` off the front, if they are there. */
static stretch take_key(stretch *rest, ttops_execution_key key)
{
    stretch taken = {rest->items, 0};

    for (; rest->count > 0 && ttops_execution_key_order(&rest->items->key, &key) == 0; rest->items++, rest->count--)
        taken.count++;
    return taken;
}

static ttops_status order_machines(ttops_comparer *comparer, const ttops_entry_execution *original,
                                   const ttops_entry_execution *other, int *order, ttops_error *err)
{
    ttops_buf *texts = comparer->machines;

    for (size_t side = 0; side < 2; side++) {
        ttops_json spelling;
        if (parse_execution(comparer, side == 0 ? original : other, &spelling, err) != TTOPS_OK)
            return err->status;
        ttops_buf_clear(&texts[side]);
        ttops_machine_write_key(&texts[side], ttops_json_get(&spelling, "machine_info"));
    }
    *order = strcmp(ttops_buf_text(&texts[0]), ttops_buf_text(&texts[1]));
    return texts[0].failed || texts[1].failed ? ttops_fail_memory(err) : TTOPS_OK;
}

/* An original that has one machine may have added up what the other side has apart. */
static ttops_status compare_with_total(ttops_comparer *comparer, const ttops_entry_execution *original, stretch others,
                                       ttops_error *err)
{
    ttops_entry_execution whole = others.items[0];

    for (size_t i = 1; i < others.count; i++) {
        int order = 0;
        if (order_machines(comparer, original, &others.items[i], &order, err) != TTOPS_OK)
            return err->status;
        if (order == 0)
            whole.spelling = others.items[i].spelling;
        whole.count += others.items[i].count;
    }
    return compare_pair(comparer, original, &whole, err);
}

/* Pairs the executions of one key by their machines. */
static ttops_status compare_key(ttops_comparer *comparer, stretch left, stretch right, leftovers unpaired[2],
                                ttops_error *err)
{
    if (left.count == 1 && (right.count == 1 || (right.count > 1 && comparer->subset)))
        return compare_with_total(comparer, left.items, right, err);
    for (size_t i = 0, j = 0; i < left.count || j < right.count;) {
        int order = i < left.count ? -1 : 1;
        if (i < left.count && j < right.count &&
            order_machines(comparer, &left.items[i], &right.items[j], &order, err) != TTOPS_OK)
            return err->status;
        if (order < 0)
            unpaired[0].items[unpaired[0].count++] = &left.items[i++];
        else if (order > 0)
            unpaired[1].items[unpaired[1].count++] = &right.items[j++];
        else if (compare_pair(comparer, &left.items[i++], &right.items[j++], err) != TTOPS_OK)
            return err->status;
    }
    return TTOPS_OK;
}

ttops_status ttops_compare_executions(ttops_comparer *comparer, ttops_error *err)
{
    stretch left = {comparer->original->executions.items, comparer->original->executions.count};
    stretch right = {comparer->other->executions.items, comparer->other->executions.count};
    leftovers unpaired[] = {{ttops_arena_alloc(&comparer->arena, left.count * sizeof(void *)), 0},
                            {ttops_arena_alloc(&comparer->arena, right.count * sizeof(void *)), 0}};

    if (!unpaired[0].items || !unpaired[1].items)
        return ttops_fail_memory(err);
    while (left.count > 0 || right.count > 0) {
        bool left_first =
            right.count == 0 || (left.count > 0 && ttops_execution_key_order(&left.items->key, &right.items->key) < 0);
        ttops_execution_key key = left_first ? left.items->key : right.items->key;
        if (compare_key(comparer, take_key(&left, key), take_key(&right, key), unpaired, err) != TTOPS_OK)
            return err->status;
    }
    return compare_leftovers(comparer, &unpaired[0], &unpaired[1], err);
}
