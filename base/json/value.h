/* A JSON value in memory, as Python's json module would understand it.
 *
 * Values are immutable and live in an arena. The members of an object are sorted by key and unique. A number keeps the
 * text that Python would write for it, so integers have any size and 1 is not 1.0. Strings are UTF-8 without NUL. */
#ifndef TTOPS_BASE_JSON_VALUE_H
#define TTOPS_BASE_JSON_VALUE_H

#include <stdint.h>
#include <string.h>

#include "base/arena.h"

typedef enum {
    TTOPS_JSON_NULL,
    TTOPS_JSON_BOOLEAN,
    TTOPS_JSON_INTEGER,
    TTOPS_JSON_FLOAT,
    TTOPS_JSON_NON_FINITE, /* NaN, Infinity or -Infinity */
    TTOPS_JSON_STRING,
    TTOPS_JSON_ARRAY,
    TTOPS_JSON_OBJECT,
} ttops_json_type;

typedef struct ttops_json ttops_json;
struct ttops_json {
    const char *key; /* its name in the parent; NULL unless that is an object */
    union {
        const char *text; /* of every scalar; a string's is decoded */
        const ttops_json *items;
    };
    uint32_t key_size;
    uint32_t size;              /* of the text, or the number of items */
    uint32_t offset;            /* where the parser found it, for ttops_json_locate() */
    uint8_t type;               /* a ttops_json_type */
    bool plain_key, plain_text; /* known to need no escapes */
};

/* Every function that inspects a value takes NULL as "absent". */

static inline bool ttops_json_is(const ttops_json *value, ttops_json_type type)
{
    return value && value->type == type;
}

static inline bool ttops_json_is_container(const ttops_json *value)
{
    return value && value->type >= TTOPS_JSON_ARRAY;
}

/* Absent or null. */
static inline bool ttops_json_is_unset(const ttops_json *value)
{
    return !value || value->type == TTOPS_JSON_NULL;
}

/* The number of items in a container; 0 for anything else. */
static inline size_t ttops_json_count(const ttops_json *value)
{
    return ttops_json_is_container(value) ? value->size : 0;
}

/* The text of a string; NULL for anything else. */
static inline const char *ttops_json_string(const ttops_json *value)
{
    return ttops_json_is(value, TTOPS_JSON_STRING) ? value->text : NULL;
}

static inline bool ttops_json_has_key(const ttops_json *member, const char *key)
{
    return member->key_size == strlen(key) && member->key && memcmp(member->key, key, member->key_size) == 0;
}

static inline const ttops_json *ttops_json_get(const ttops_json *object, const char *key)
{
    for (size_t i = 0; ttops_json_is(object, TTOPS_JSON_OBJECT) && i < object->size; i++)
        if (ttops_json_has_key(&object->items[i], key))
            return &object->items[i];
    return NULL;
}

static inline const char *ttops_json_get_string(const ttops_json *object, const char *key)
{
    return ttops_json_string(ttops_json_get(object, key));
}

const ttops_json *ttops_json_item(const ttops_json *array, size_t index);
bool ttops_json_is_string(const ttops_json *value, const char *text);
/* False unless the value is an integer that fits. */
TTOPS_MUST_CHECK bool ttops_json_integer(const ttops_json *value, int64_t *integer);
bool ttops_json_equal(const ttops_json *left, const ttops_json *right);
/* "a string", "an array" and so on, for messages. */
const char *ttops_json_type_name(ttops_json_type type);

/* Building values. When the arena fails these return something harmless, so ask ttops_arena_status() afterwards. */

ttops_json ttops_json_make_null(void);
ttops_json ttops_json_make_boolean(bool truth);
ttops_json ttops_json_make_integer(ttops_arena *arena, int64_t integer);
/* Borrows `text`; NULL gives null. */
ttops_json ttops_json_make_string(const char *text);
/* An array or object of `count` items, which the caller fills in through *items; that is NULL when the arena fails.
 * An object's must end up in key order. */
ttops_json ttops_json_make_container(ttops_arena *arena, ttops_json_type type, size_t count, ttops_json **items);
/* `value` under the borrowed name `key`. */
ttops_json ttops_json_named(const char *key, ttops_json value);
/* `value` with the name and position of `original`. */
ttops_json ttops_json_in_place_of(const ttops_json *original, ttops_json value);
/* A copy of `object`, or of an empty one for NULL, with a member set or removed. */
ttops_json ttops_json_with(ttops_arena *arena, const ttops_json *object, const char *key, ttops_json value);
ttops_json ttops_json_without(ttops_arena *arena, const ttops_json *object, const char *key);

/* Sorts members by key and keeps the last of each name, as Python does. Returns how many are left. */
size_t ttops_json_sort_members(ttops_json *members, size_t count);

typedef enum {
    TTOPS_JSON_KEEP,    /* and apply the rule to what it contains */
    TTOPS_JSON_SPARE,   /* keep, with all that it contains */
    TTOPS_JSON_REPLACE, /* with *replacement, which the rule does not see */
    TTOPS_JSON_DROP,
} ttops_json_edit;

typedef ttops_json_edit ttops_json_rule(ttops_arena *arena, const ttops_json *value, ttops_json *replacement,
                                        const void *ctx);

/* Applies a rule to everything inside `value`, at every depth. The result shares what did not change. */
ttops_json ttops_json_rewrite(ttops_arena *arena, const ttops_json *value, ttops_json_rule *rule, const void *ctx);

#endif
