/* What a configuration is, and what makes two of them the same. */
#ifndef TTOPS_TRACER_IDENTITY_IDENTITY_H
#define TTOPS_TRACER_IDENTITY_IDENTITY_H

#include "base/digest.h"
#include "base/intern.h"
#include "base/json/json.h"

/* An element of `configurations` or `content`, or the metadata. All of it is borrowed until the callback returns. */
typedef struct {
    const char *operation; /* NULL for the metadata */
    size_t index;          /* within the operation, from 0 */
    const ttops_json *value;
    ttops_json_stream *stream; /* for locating */
    ttops_arena *arena;        /* scratch space */
} ttops_record;

typedef ttops_status ttops_record_fn(void *ctx, const ttops_record *record, ttops_error *err);

/* Values as tracers spell them. A list may be [1, 2], "[1, 2]", "(1,2)", "[PlacementShard(2)]" or
 * "['PlacementShard(2)']". */

/* Takes 2, 2.0 and "2" alike. False for anything else, NULL too, and for what does not fit. */
TTOPS_MUST_CHECK bool ttops_whole_number(const ttops_json *value, int64_t *number);
/* Reads a list of integers in any of those spellings as a real one. */
TTOPS_MUST_CHECK bool ttops_integer_list(ttops_arena *arena, const ttops_json *value, ttops_json *list);
/* The same for the shape of a mesh that has devices; an empty list for anything else. */
ttops_json ttops_extents_of(ttops_arena *arena, const ttops_json *value);
/* A list of placements as the string "['PlacementShard(2)', 'PlacementReplicate']"; NULL if it is not one. */
const char *ttops_placement_text(ttops_arena *arena, const ttops_json *placements);
/* A `tensor_placement` object in the tracer's spelling. What is not recognised stays as written. */
ttops_json ttops_placement_canonical(ttops_arena *arena, const ttops_json *tensor_placement);

/* A copy of `values`, without their keys. */
ttops_json ttops_array_of(ttops_arena *arena, const ttops_json *values, size_t count);
ttops_json ttops_grid_shape(ttops_arena *arena, int64_t rows, int64_t columns);
/* The JSON text of a value, in the arena. */
char *ttops_spelled(ttops_arena *arena, const ttops_json *value, ttops_json_style style);
/* For a message: that text, or the name of the value's type if it is longer than `longest`. */
const char *ttops_shown(ttops_arena *arena, const ttops_json *value, size_t longest);

/* The forms that arguments take: as stored, and as each recipe hashes them. */

/* The generations of upstream's hash, oldest first. docs/identity.md gives the rules of each. */
typedef enum {
    TTOPS_RECIPE_NONE, /* no hash was recorded */
    TTOPS_RECIPE_G1,
    TTOPS_RECIPE_G2,
    TTOPS_RECIPE_G3,
    TTOPS_RECIPE_G4,
    TTOPS_RECIPE_G5,
    TTOPS_RECIPE_UNKNOWN,
    TTOPS_RECIPE_CURRENT = TTOPS_RECIPE_G5,
} ttops_recipe;

/* "none", "G1" to "G5", or "unknown". */
const char *ttops_recipe_name(ttops_recipe recipe);

/* Non-finite floats become "inf", "-inf" and "nan", at any depth; and the other way round. */
ttops_json ttops_quote_non_finite(ttops_arena *arena, const ttops_json *value);
ttops_json ttops_unquote_non_finite(ttops_arena *arena, const ttops_json *value);

/* Strings lose each " at 0x7f00ab", at any depth. */
ttops_json ttops_without_addresses(ttops_arena *arena, const ttops_json *value);

/* Non-finite floats are quoted and placements take the tracer's spelling. All else is kept value for value. */
ttops_json ttops_stored_form(ttops_arena *arena, const ttops_json *arguments);
/* Without what the recipe ignores. */
ttops_json ttops_hashed_form(ttops_arena *arena, const ttops_json *arguments, ttops_recipe recipe);

/* `machine_info`, and the part of it that belongs to a configuration's identity. */

/* A value that is not what it must be. */
typedef struct {
    const ttops_json *value;
    const char *expected; /* such as "a string" */
} ttops_misfit;

/* An execution's machine_info, without V1's array, which some of upstream's exports keep around one machine. */
static inline const ttops_json *ttops_machine_written(const ttops_json *execution)
{
    const ttops_json *machine = ttops_json_get(execution, "machine_info");

    return ttops_json_is(machine, TTOPS_JSON_ARRAY) && machine->size <= 1 ? ttops_json_item(machine, 0) : machine;
}

/* Checks the members that ttops interprets, and makes integers of their whole numbers. */
TTOPS_MUST_CHECK bool ttops_machine_canonical(ttops_arena *arena, const ttops_json *written, ttops_json *machine,
                                              ttops_misfit *misfit);

/* The text that tells one machine_info from another. `machine` may be NULL. */
const char *ttops_machine_key(ttops_arena *arena, const ttops_json *machine);

/* The `mesh_device_shape` of `holder` as a real list, if it has one that a mesh could have. */
TTOPS_MUST_CHECK bool ttops_mesh_shape_of(ttops_arena *arena, const ttops_json *holder, ttops_json *shape);
/* The number of devices in a mesh; -1 if no mesh could have that shape. */
int64_t ttops_mesh_size(const ttops_json *shape);

/* A host's machine_info has no mesh, since a mesh is what a program opens. This gives it one, and its device_count. */
ttops_json ttops_machine_on_mesh(ttops_arena *arena, const ttops_json *host, const ttops_json *shape);
/* What a tracer on `host` records for a call with these stored arguments. A host that names a mesh keeps it. */
ttops_json ttops_machine_of_call(ttops_arena *arena, const ttops_json *host, const ttops_json *arguments);

/* The "hardware" and "mesh" of the hashed text. Either may be null. */
typedef struct {
    ttops_json hardware, mesh;
} ttops_platform;

/* `machine` may be NULL. */
ttops_platform ttops_platform_of(ttops_arena *arena, const ttops_json *machine, ttops_recipe recipe);
bool ttops_platform_equal(const ttops_platform *left, const ttops_platform *right);
/* Appends [shape or null, device count] as compact JSON; or null. */
void ttops_platform_write_mesh(ttops_buf *out, const ttops_platform *platform);

/* A tracer takes the mesh from a call's tensors, so a call without any has none. Upstream's loader then infers one, and
 * its vector generator files the call under it. Exports for sweeps do the same, but that mesh is no part of the
 * identity. */

/* The first tensor_placement at any depth, or NULL. */
const ttops_json *ttops_first_placement(const ttops_json *arguments);
/* Whether a tracer would have found a mesh in these arguments. */
bool ttops_arguments_have_mesh(const ttops_json *arguments);
/* The shape for a canonical machine_info that has none; false if nothing hints at one. `placement` may be NULL. */
TTOPS_MUST_CHECK bool ttops_infer_mesh(ttops_arena *arena, const ttops_json *machine, const ttops_json *placement,
                                       ttops_json *shape);

/* config_hash: the SHA-256 of {"arguments": A, "hardware": H, "mesh": M, "operation": "NAME"} as Python writes it. */

/* Holds the text of one set of arguments, so that they can be hashed for several platforms. Start from {0}. */
typedef struct {
    ttops_buf text;
    size_t arguments_end;
} ttops_hasher;

void ttops_hasher_start(ttops_hasher *hasher, ttops_arena *arena, const ttops_json *arguments, ttops_recipe recipe);
ttops_digest ttops_hasher_finish(ttops_hasher *hasher, const char *operation, const ttops_platform *platform);
void ttops_hasher_free(ttops_hasher *hasher);

/* What a hash is computed from. `machine` may be NULL. */
typedef struct {
    const char *operation;
    const ttops_json *arguments, *machine;
} ttops_call;

/* The hash that a tracer of that generation would have recorded. */
ttops_digest ttops_hash_of(ttops_hasher *hasher, ttops_arena *arena, const ttops_call *call, ttops_recipe recipe);
/* The newest recipe that reproduces `recorded`, or TTOPS_RECIPE_UNKNOWN. */
ttops_recipe ttops_recognise_hash(ttops_hasher *hasher, ttops_arena *arena, const ttops_call *call,
                                  const char *recorded);

/* One identity with all that is known of it, after merging. Files and the database both yield these, and exports and
 * comparisons consume them. The lists belong to the entry; the strings are borrowed. */

/* Where something first stood in a file. The line is 0 for what comes from the database. */
typedef struct {
    uint32_t line;
    uint32_t configuration, execution; /* indices in the JSON path */
} ttops_origin;

/* With the configuration, this tells counts apart. A key has an execution for each machine that one file gave it. */
typedef struct {
    const char *source; /* or NULL */
    const char *scope;  /* the trace_uid; without one, the text of the machine_info */
} ttops_execution_key;

int ttops_execution_key_order(const ttops_execution_key *left, const ttops_execution_key *right);

typedef struct {
    ttops_execution_key key;
    uint32_t machine;     /* from 0 within the key, in the order of ttops_machine_key() */
    const char *spelling; /* compact JSON of every member but the counts */
    int64_t count;
    const char *run; /* its name; of several runs, the first's */
    int64_t arrival; /* the number of the file, or the id of the stored run; the spelling that arrived first stays */
    size_t runs;     /* how many of the entry's `counted` this one stands for */
    ttops_origin origin;
} ttops_entry_execution;

static inline bool ttops_execution_has_uid(const ttops_entry_execution *execution)
{
    return strcmp(execution->key.scope, execution->run) == 0;
}

typedef struct {
    const char *text;
    bool unexplained; /* a file gave it as config_hash, and no recipe reproduces it */
    bool reproduced;  /* a file gave it as config_hash, and a recipe does */
} ttops_previous_hash;

typedef struct {
    const char *operation;
    ttops_digest hash;
    ttops_span body; /* compact JSON */
    ttops_origin origin;
    int64_t id;                                   /* the config_id to write; with 0 the writer counts */
    TTOPS_LIST(ttops_entry_execution) counted;    /* by each run */
    TTOPS_LIST(ttops_entry_execution) executions; /* fewer where runs without a uid share a key */
    TTOPS_LIST(ttops_previous_hash) previous;
} ttops_entry;

typedef ttops_status ttops_entry_fn(void *ctx, const ttops_entry *entry, ttops_error *err);

/* Sorts `counted` and `previous`, and makes `executions`, in the same order: for one key the largest count wins. */
void ttops_entry_settle(ttops_entry *entry);
bool ttops_entry_has_previous(const ttops_entry *entry, const char *hash);
void ttops_entry_free(ttops_entry *entry);

ttops_status ttops_entry_parse_body(const ttops_entry *entry, ttops_arena *arena, ttops_json *body, ttops_error *err);
ttops_status ttops_entry_parse_execution(const ttops_entry_execution *execution, ttops_arena *arena,
                                         ttops_json *spelling, ttops_error *err);
/* What the hash is computed from: the arguments, and the machine of the first execution. */
ttops_status ttops_entry_call(const ttops_entry *entry, ttops_arena *arena, ttops_call *call, ttops_error *err);

/* The names of operations, parameters and models. */

/* In bytes. Names are indexed, and PostgreSQL stops an index entry at 2,704. */
enum { TTOPS_MAX_NAME = 500, TTOPS_MAX_SOURCE = 2000 };

/* Whether a user who typed `wanted` means `operation`: ttnn::add, ttnn.add and add are alike. The schema's function of
 * the same name follows the same rule. */
bool ttops_operation_matches(const char *operation, const char *wanted);
/* Its name without those namespaces: the all_gather of ttnn::experimental::all_gather. */
const char *ttops_operation_base(const char *operation);
/* Records that `place`, whose operations are `known`, has none like `wanted`, and suggests one. Returns TTOPS_INPUT. */
ttops_status ttops_fail_unknown_operation(const char *place, const char *wanted, const ttops_intern *known,
                                          ttops_error *err);

/* Another key for an argument: its name if it was passed by position, and the other way round. */
typedef struct {
    const char *key; /* which the arguments do not have */
    const ttops_json *argument;
    bool is_position;
    bool is_upstream; /* a position that upstream's validator knows */
    bool is_keyword;  /* a name whose position only V1 uses */
} ttops_alias;

typedef struct {
    ttops_alias items[16];
    size_t count;
} ttops_aliases;

/* The N of "argN"; -1 for a keyword. */
int32_t ttops_argument_index(const char *name);
/* By the overloads that fit the call best. */
ttops_aliases ttops_aliases_of(const char *operation, const ttops_json *arguments);
/* Adds the base name of every operation whose parameters are known, and their names and positions. */
void ttops_list_parameters(ttops_intern *operations, ttops_intern *keys);
/* `arguments` with a name replaced by its position where upstream's validator does so, or `other`, which may be NULL,
 * has that position. Hashes tell the two apart; this is for what should not. */
ttops_json ttops_arguments_by_position(ttops_arena *arena, const char *operation, const ttops_json *arguments,
                                       const ttops_json *other);

/* What a `source` such as "models/demo.py [HF_MODEL:org/name]" says, derived as upstream derives it. */
typedef struct {
    const char *source_file;
    const char *hf_identifier; /* or NULL */
    const char *name;          /* before any _2 that makes it unique */
    const char *family;        /* or NULL */
} ttops_model;

/* A NULL or blank source is the model "unknown". The strings live in `arena`. */
void ttops_model_of(ttops_arena *arena, const char *source, ttops_model *model);

#endif
