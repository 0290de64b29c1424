/* A YAML document as a tree that knows where each value stands in the text.
 * libyaml's own loader is not used: it has no limits, and keeps neither byte offsets nor merge keys. */
#ifndef TTOPS_BASE_FORMATS_YAML_TREE_H
#define TTOPS_BASE_FORMATS_YAML_TREE_H

#include "base/arena.h"
#include "base/io/text_file.h"

enum {
    TTOPS_YAML_MAX_DEPTH = 50,
    TTOPS_YAML_MAX_VALUES = 500 * 1000, /* with every alias written out */
};

typedef enum { TTOPS_YAML_NULL, TTOPS_YAML_SCALAR, TTOPS_YAML_LIST, TTOPS_YAML_MAP } ttops_yaml_type;

/* An alias is the very node that it refers to. */
typedef struct ttops_yaml ttops_yaml;
struct ttops_yaml {
    ttops_yaml_type type;
    bool is_flow;             /* in brackets or braces */
    const char *text;         /* of a scalar or a null; numbers too are left as written */
    const ttops_yaml **items; /* of a list, or the values of a map */
    const ttops_yaml **keys;  /* of a map: unique, with those that << brings after its own */
    size_t count;
    size_t weight; /* how many values it stands for */

    /* Offsets into the text. A block collection ends where the next token starts, which is past any comments. */
    size_t start, end;
    size_t opening;     /* of a list or map: its first dash or key, or just past its bracket */
    size_t content_end; /* of a list or map: past its last value */
};

/* The nodes live in `arena`. A file without a document gives a null. */
ttops_status ttops_yaml_parse(const ttops_text_file *file, ttops_arena *arena, const ttops_yaml **root,
                              ttops_error *err);

/* NULL if there is no such key, or `map` is no map or is NULL. */
const ttops_yaml *ttops_yaml_get(const ttops_yaml *map, const char *key);

static inline bool ttops_yaml_is_unset(const ttops_yaml *node)
{
    return !node || node->type == TTOPS_YAML_NULL;
}

/* Appends a scalar that every YAML reader takes for just this string, on one line. NULL is written as null. */
void ttops_yaml_write_string(ttops_buf *out, const char *text);

#endif
