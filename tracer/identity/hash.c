#include "tracer/identity/identity.h"

#include "base/json/json.h"

void ttops_hasher_start(ttops_hasher *hasher, ttops_arena *arena, const ttops_json *arguments, ttops_recipe recipe)
{
    ttops_json hashed = ttops_hashed_form(arena, arguments, recipe);

    ttops_buf_clear(&hasher->text);
    ttops_buf_add_text(&hasher->text, "{\"arguments\": ");
    ttops_json_write(&hasher->text, &hashed, TTOPS_JSON_PYTHON);
    hasher->arguments_end = hasher->text.size;
    hasher->text.failed |= arena->failed;
}

ttops_status ttops_hasher_finish(ttops_hasher *hasher, const char *operation, const ttops_platform *platform,
                                 ttops_digest *hash, ttops_error *err)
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
    return text->failed ? ttops_fail_memory(err) : ttops_digest_of(text->data, text->size, hash, err);
}

void ttops_hasher_free(ttops_hasher *hasher)
{
    ttops_buf_free(&hasher->text);
}

static ttops_status hash_as_given(ttops_hasher *hasher, ttops_arena *arena, const ttops_call *call, ttops_recipe recipe,
                                  ttops_digest *hash, ttops_error *err)
{
    ttops_platform platform = ttops_platform_of(arena, call->machine, recipe);

    ttops_hasher_start(hasher, arena, call->arguments, recipe);
    return ttops_hasher_finish(hasher, call->operation, &platform, hash, err);
}

/* Such a tracer hashed a bare -Infinity, and then wrote "-inf" to the file. */
static bool hashes_bare_floats(ttops_recipe recipe)
{
    return recipe < TTOPS_RECIPE_G3;
}

ttops_status ttops_hash_call(ttops_hasher *hasher, ttops_arena *arena, const ttops_call *call, ttops_recipe recipe,
                             ttops_digest *hash, ttops_error *err)
{
    ttops_json arguments =
        hashes_bare_floats(recipe) ? ttops_unquote_non_finite(arena, call->arguments) : *call->arguments;

    return hash_as_given(hasher, arena, &(ttops_call){call->operation, &arguments, call->machine}, recipe, hash, err);
}

ttops_status ttops_recognise_hash(ttops_hasher *hasher, ttops_arena *arena, const ttops_call *call,
                                  const char *recorded, ttops_recipe *recipe, ttops_error *err)
{
    ttops_digest wanted;
    ttops_digest hash;

    *recipe = TTOPS_RECIPE_UNKNOWN;
    if (!ttops_digest_parse(recorded, &wanted))
        return TTOPS_OK;
    for (ttops_recipe tried = TTOPS_RECIPE_CURRENT; tried >= TTOPS_RECIPE_G1; tried--) {
        if (ttops_hash_call(hasher, arena, call, tried, &hash, err) != TTOPS_OK)
            return err->status;
        if (!ttops_digest_equal(&hash, &wanted) && hashes_bare_floats(tried) &&
            hash_as_given(hasher, arena, call, tried, &hash, err) != TTOPS_OK)
            return err->status;
        if (ttops_digest_equal(&hash, &wanted)) {
            *recipe = tried;
            break;
        }
    }
    return TTOPS_OK;
}
