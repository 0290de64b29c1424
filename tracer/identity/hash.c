#include "tracer/identity/identity.h"

#include <math.h>

static const struct {
    const char *bare, *quoted;
    double value;
} non_finite[] = {{"Infinity", "inf", INFINITY}, {"-Infinity", "-inf", -INFINITY}, {"NaN", "nan", NAN}};

const char *ttops_recipe_name(ttops_recipe recipe)
{
    static const char *const names[] = {"none", "G1", "G2", "G3", "G4", "G5", "unknown"};

    return names[recipe];
}

static ttops_json_edit replace(ttops_json *replacement, ttops_json value)
{
    *replacement = value;
    return TTOPS_JSON_REPLACE;
}

static ttops_json_edit quote_rule(ttops_arena *arena, const ttops_json *value, ttops_json *replacement, const void *ctx)
{
    for (size_t i = 0; value->type == TTOPS_JSON_NON_FINITE && i < TTOPS_COUNT(non_finite); i++)
        if (strcmp(value->text, non_finite[i].bare) == 0)
            return replace(replacement, ttops_json_make_string(non_finite[i].quoted));
    return TTOPS_JSON_KEEP;
}

static ttops_json_edit unquote_rule(ttops_arena *arena, const ttops_json *value, ttops_json *replacement,
                                    const void *ctx)
{
    for (size_t i = 0; i < TTOPS_COUNT(non_finite); i++)
        if (ttops_json_is_string(value, non_finite[i].quoted))
            return replace(replacement, ttops_json_make_double(arena, non_finite[i].value));
    return TTOPS_JSON_KEEP;
}

ttops_json ttops_quote_non_finite(ttops_arena *arena, const ttops_json *value)
{
    return ttops_json_rewrite(arena, value, quote_rule, NULL);
}

ttops_json ttops_unquote_non_finite(ttops_arena *arena, const ttops_json *value)
{
    return ttops_json_rewrite(arena, value, unquote_rule, NULL);
}

static ttops_json_edit stored_rule(ttops_arena *arena, const ttops_json *value, ttops_json *replacement,
                                   const void *ctx)
{
    if (value->type != TTOPS_JSON_OBJECT || !ttops_json_has_key(value, "tensor_placement"))
        return quote_rule(arena, value, replacement, ctx);

    ttops_json quoted = ttops_quote_non_finite(arena, value);
    *replacement = ttops_placement_canonical(arena, &quoted);
    return replacement->items != value->items ? TTOPS_JSON_REPLACE : TTOPS_JSON_SPARE;
}

ttops_json ttops_stored_form(ttops_arena *arena, const ttops_json *arguments)
{
    return ttops_json_rewrite(arena, arguments, stored_rule, NULL);
}

/* "<S object at 0x7f00ab>" becomes "<S object>". */
static ttops_json_edit address_rule(ttops_arena *arena, const ttops_json *string, ttops_json *replacement,
                                    const void *ctx)
{
    static const char marker[] = " at 0x";

    if (string->type != TTOPS_JSON_STRING || string->size < sizeof marker || !strstr(string->text, marker))
        return TTOPS_JSON_KEEP;

    char *stripped = ttops_arena_alloc(arena, (size_t)string->size + 1);
    char *end = stripped;
    for (const char *next = string->text; *next != '\0';) {
        size_t digits = ttops_starts_with(next, marker) ? strspn(next + strlen(marker), TTOPS_HEX_DIGITS) : 0;
        if (digits > 0)
            next += strlen(marker) + digits;
        else
            *end++ = *next++;
    }
    *end = '\0';
    return replace(replacement, ttops_json_make_string(stripped));
}

ttops_json ttops_without_addresses(ttops_arena *arena, const ttops_json *value)
{
    return ttops_json_rewrite(arena, value, address_rule, NULL);
}

/* {"type": "Shape", "value": "Shape([32, 64])"} becomes [32, 64]; an empty or negative one stays. */
static bool shape_as_list(ttops_arena *arena, const ttops_json *object, ttops_json *list)
{
    static const char opening[] = "Shape([";
    const char *text = ttops_json_get_string(object, "value");

    if (!text || !ttops_json_is_string(ttops_json_get(object, "type"), "Shape") || !ttops_starts_with(text, opening))
        return false;

    const char *extents = text + strlen(opening);
    size_t size = strspn(extents, TTOPS_DIGITS "," TTOPS_SPACES);
    char *bracketed = strcmp(extents + size, "])") == 0 ? ttops_arena_copy(arena, extents - 1, size + 2) : NULL;
    for (char *newline = bracketed; newline && (newline = strchr(newline, '\n')) != NULL;)
        *newline = ' ';

    ttops_json spelled = ttops_json_make_string(bracketed);
    return ttops_integer_list(arena, &spelled, list) && list->size > 0;
}

static ttops_json_edit hashed_rule(ttops_arena *arena, const ttops_json *value, ttops_json *replacement,
                                   const void *ctx)
{
    ttops_recipe recipe = *(const ttops_recipe *)ctx;

    switch (value->type) {
    case TTOPS_JSON_INTEGER:
    case TTOPS_JSON_BOOLEAN:
        return ttops_json_has_key(value, "hash") ? TTOPS_JSON_DROP : TTOPS_JSON_KEEP;
    case TTOPS_JSON_NULL:
        if (ttops_json_has_key(value, "shard_spec"))
            return replace(replacement, ttops_json_make_string("None"));
        return recipe >= TTOPS_RECIPE_G4 && ttops_json_has_key(value, "allowed_worker_cores") ? TTOPS_JSON_DROP
                                                                                              : TTOPS_JSON_KEEP;
    case TTOPS_JSON_STRING:
        return address_rule(arena, value, replacement, NULL);
    case TTOPS_JSON_NON_FINITE:
        return recipe >= TTOPS_RECIPE_G3 ? quote_rule(arena, value, replacement, NULL) : TTOPS_JSON_KEEP;
    case TTOPS_JSON_OBJECT:
        return recipe >= TTOPS_RECIPE_G4 && value->key && shape_as_list(arena, value, replacement) ? TTOPS_JSON_REPLACE
                                                                                                   : TTOPS_JSON_KEEP;
    default:
        return TTOPS_JSON_KEEP;
    }
}

ttops_json ttops_hashed_form(ttops_arena *arena, const ttops_json *arguments, ttops_recipe recipe)
{
    return recipe == TTOPS_RECIPE_G1 ? *arguments : ttops_json_rewrite(arena, arguments, hashed_rule, &recipe);
}

void ttops_hasher_start(ttops_hasher *hasher, ttops_arena *arena, const ttops_json *arguments, ttops_recipe recipe)
{
    ttops_json hashed = ttops_hashed_form(arena, arguments, recipe);

    ttops_buf_clear(&hasher->text);
    ttops_buf_add_text(&hasher->text, "{\"arguments\": ");
    ttops_json_write(&hasher->text, &hashed, TTOPS_JSON_PYTHON);
    hasher->arguments_end = hasher->text.size;
}

ttops_digest ttops_hasher_finish(ttops_hasher *hasher, const char *operation, const ttops_platform *platform)
{
    ttops_buf *text = &hasher->text;

    text->size = hasher->arguments_end;
    ttops_buf_add_text(text, ", \"hardware\": ");
    ttops_json_write(text, &platform->hardware, TTOPS_JSON_PYTHON);
    ttops_buf_add_text(text, ", \"mesh\": ");
    ttops_json_write(text, &platform->mesh, TTOPS_JSON_PYTHON);
    ttops_buf_add_text(text, ", \"operation\": ");
    ttops_json_write_string(text, operation, TTOPS_JSON_PYTHON);
    ttops_buf_add_char(text, '}');
    return ttops_sha256(text->data, text->size);
}

void ttops_hasher_free(ttops_hasher *hasher)
{
    ttops_buf_free(&hasher->text);
}

static ttops_digest hash_as_given(ttops_hasher *hasher, ttops_arena *arena, const ttops_call *call, ttops_recipe recipe)
{
    ttops_platform platform = ttops_platform_of(arena, call->machine, recipe);

    ttops_hasher_start(hasher, arena, call->arguments, recipe);
    return ttops_hasher_finish(hasher, call->operation, &platform);
}

/* Such a tracer hashed a bare -Infinity, and then wrote "-inf" to the file. */
static bool hashes_bare_floats(ttops_recipe recipe)
{
    return recipe < TTOPS_RECIPE_G3;
}

ttops_digest ttops_hash_of(ttops_hasher *hasher, ttops_arena *arena, const ttops_call *call, ttops_recipe recipe)
{
    ttops_json arguments =
        hashes_bare_floats(recipe) ? ttops_unquote_non_finite(arena, call->arguments) : *call->arguments;

    return hash_as_given(hasher, arena, &(ttops_call){call->operation, &arguments, call->machine}, recipe);
}

ttops_recipe ttops_recognise_hash(ttops_hasher *hasher, ttops_arena *arena, const ttops_call *call,
                                  const char *recorded)
{
    ttops_digest wanted;

    if (!ttops_digest_parse(recorded, &wanted))
        return TTOPS_RECIPE_UNKNOWN;
    for (ttops_recipe tried = TTOPS_RECIPE_CURRENT; tried >= TTOPS_RECIPE_G1; tried--) {
        ttops_digest hash = ttops_hash_of(hasher, arena, call, tried);
        if (!ttops_digest_equal(&hash, &wanted) && hashes_bare_floats(tried))
            hash = hash_as_given(hasher, arena, call, tried);
        if (ttops_digest_equal(&hash, &wanted))
            return tried;
    }
    return TTOPS_RECIPE_UNKNOWN;
}
