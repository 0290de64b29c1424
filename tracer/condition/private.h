/* What the files of this folder share. */
#ifndef TTOPS_TRACER_CONDITION_PRIVATE_H
#define TTOPS_TRACER_CONDITION_PRIVATE_H

#include "tracer/condition/condition.h"

/* enums.c. A set of enums is a mask of their bits. */

/* By the name of its type, such as DataType, or of a field that has that type; 0 if there is none. */
uint32_t ttops_enum_of_type(ttops_span type);
uint32_t ttops_enum_of_field(const char *key);
/* Adds the values that tt-metal gives these enums. */
void ttops_enum_values(uint32_t wanted, ttops_intern *values);

enum { TTOPS_ENUM_BOOLEAN = 1 };

/* value.c. */

static inline bool ttops_is_key_byte(char byte)
{
    return byte == '_' || ttops_is_digit(byte) || (ttops_lower(byte) >= 'a' && ttops_lower(byte) <= 'z');
}

/* Given the text of its own result, each gives that again. */
ttops_value ttops_text_value(ttops_arena *arena, const char *text);
ttops_value ttops_placement_value(ttops_arena *arena, const char *text);
const char *ttops_hardware_key(ttops_arena *arena, const char *text);
const char *ttops_mesh_key(ttops_arena *arena, const char *text);

/* What {"type": "Shape", "value": "Shape([1, 2])"} and the like stand for; anything else as it is. */
const ttops_json *ttops_unwrapped(ttops_arena *arena, const ttops_json *json);
/* Appends the values of `json`, which stands under `key`, or NULL. */
void ttops_add_values(ttops_arena *arena, const char *key, const ttops_json *json, ttops_values *values);
bool ttops_value_is(const ttops_value *value, const char *text);

/* field.c. */

/* The fields of a tensor or a memory config, up to a NULL. */
extern const char *const ttops_facets[];
extern const char *const ttops_field_names[TTOPS_FIELD_ARGUMENT];

bool ttops_is_facet(const char *key);
/* NULL if it lacks that one. */
const ttops_json *ttops_facet_of(ttops_arena *arena, const ttops_layout *layout, size_t facet);
/* The last step that is a key. */
size_t ttops_field_last_key(const ttops_field *field);

/* walk.c. */

/* A "field" that ends in a dot says by one of these values which fields under it are left out. */
#define TTOPS_OMITS_ALL "all"
#define TTOPS_OMITS_MEMBERS "members" /* all but the facets */

typedef void ttops_fact_fn(void *ctx, ttops_span field, const ttops_value *value);

/* Visits the fields that may decide how a call behaves, each with the values that ttops_field_values() gives. */
void ttops_each_fact(ttops_subject *subject, ttops_fact_fn *visit, void *ctx);

/* parse.c. */

typedef enum {
    TTOPS_EQUAL,
    TTOPS_UNEQUAL,
    TTOPS_LESS,
    TTOPS_AT_MOST,
    TTOPS_MORE,
    TTOPS_AT_LEAST,
} ttops_relation;

typedef struct {
    ttops_value value;
    const char *typed;
    size_t offset;
    bool is_known;
    bool is_whole_name;         /* of a model */
    bool is_used, has_namesake; /* of an operation: a namesake alone means that the namespace is wrong */
} ttops_literal;

/* `in` is an equality with several literals. */
typedef struct {
    ttops_field field;
    size_t offset;
    ttops_relation relation;
    TTOPS_LIST(ttops_literal) literals;

    /* What has been learnt of the field. */
    bool exists, has_numbers, has_free_text;
    uint32_t enums;
} ttops_comparison;

typedef struct ttops_clause {
    enum { TTOPS_COMPARISON, TTOPS_NOT, TTOPS_AND, TTOPS_OR } type;
    size_t comparison;
    struct ttops_clause *first, *next; /* its operands, and the next of its parent's */
} ttops_clause;

struct ttops_condition {
    const char *text;
    ttops_clause *root;
    TTOPS_LIST(ttops_comparison) comparisons;
    ttops_intern known[TTOPS_FIELD_ARGUMENT + 1]; /* names by kind; then paths in the data, and parameters */
    ttops_intern enum_values;                     /* those in the data, each after the bit of its enum */
    ttops_values values;                          /* scratch space */
    ttops_arena arena;
};

/* Puts the column of `offset` before a recorded failure, and returns TTOPS_USAGE. */
ttops_status ttops_condition_blame(const ttops_condition *condition, size_t offset, ttops_error *err);
bool ttops_is_keyword(const char *word);
/* Appends `text` as a literal, in quotes if it needs them. */
void ttops_write_literal(ttops_buf *out, const char *text);

/* evaluate.c. */

bool ttops_model_matches(const ttops_model *model, const ttops_literal *literal);

/* check.c. */

/* Lays to rest the doubts that need no data. */
void ttops_condition_recall(ttops_condition *condition);

#endif
