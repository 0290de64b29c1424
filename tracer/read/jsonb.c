#include "tracer/read/jsonb.h"

#include <stdlib.h>

#include "base/json/json.h"

enum { MOST_SUSPECTS = 4 }; /* every subset of them is hashed */

typedef struct {
    const ttops_json *items[MOST_SUSPECTS];
    size_t count;
    unsigned undone; /* a bit for each */
} suspects;

/* Python writes a float with an exponent from 1e16 on, and jsonb then writes no point. */
static bool is_suspect(const ttops_json *value)
{
    if (value->type == TTOPS_JSON_FLOAT)
        return strcmp(value->text, "0.0") == 0;
    return value->type == TTOPS_JSON_INTEGER && value->size > 16 && !ttops_json_has_key(value, "hash");
}

static void gather(const ttops_json *value, suspects *found)
{
    if (found->count < MOST_SUSPECTS && is_suspect(value))
        found->items[found->count++] = value;
    for (size_t i = 0; i < ttops_json_count(value); i++)
        gather(&value->items[i], found);
}

static ttops_json_edit undo_rule(ttops_arena *arena, const ttops_json *value, ttops_json *replacement, const void *ctx)
{
    const suspects *found = ctx;

    for (size_t i = 0; i < found->count; i++) {
        if (found->items[i] == value && found->undone & 1U << i) {
            *replacement =
                ttops_json_make_double(arena, value->type == TTOPS_JSON_FLOAT ? -0.0 : strtod(value->text, NULL));
            return TTOPS_JSON_REPLACE;
        }
    }
    return TTOPS_JSON_KEEP;
}

ttops_status ttops_find_jsonb_change(const ttops_config *config, ttops_hasher *hasher, const ttops_json **altered,
                                     ttops_error *err)
{
    ttops_arena *arena = config->record->arena;
    suspects found = {0};
    ttops_digest recorded;

    *altered = NULL;
    if (config->recorded_recipe != TTOPS_RECIPE_UNKNOWN || !ttops_digest_parse(config->recorded_hash, &recorded))
        return TTOPS_OK;
    gather(config->arguments, &found);
    for (found.undone = 1; found.undone < 1U << found.count; found.undone++) {
        ttops_json arguments = ttops_json_rewrite(arena, config->arguments, undo_rule, &found);
        ttops_call call = {config->record->operation, &arguments, config->executions[0].machine};

        for (ttops_recipe recipe = TTOPS_RECIPE_G1; recipe <= TTOPS_RECIPE_G2; recipe++) { /* those of that era */
            ttops_digest hash;
            if (ttops_hash_call(hasher, arena, &call, recipe, &hash, err) != TTOPS_OK)
                return err->status;
            if (ttops_digest_equal(&hash, &recorded)) {
                *altered = found.items[__builtin_ctz(found.undone)];
                return TTOPS_OK;
            }
        }
    }
    return TTOPS_OK;
}
