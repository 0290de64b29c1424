/* What the files of this folder share. */
#ifndef TTOPS_TRACER_USAGE_TALLY_H
#define TTOPS_TRACER_USAGE_TALLY_H

#include "tracer/usage/usage.h"

/* A key is a run of cells. Each is terminated, and starts with a byte that says whether it has a value. */
typedef struct {
    const char *key;
    size_t key_size;
    ttops_usage_counts counts;
    int64_t last_configuration; /* the last that was counted, from 1 */
} ttops_group;

struct ttops_tally {
    ttops_field fields[TTOPS_MAX_USAGE_FIELDS];
    size_t field_count; /* 0 to group by arguments */
    ttops_condition *doubts;

    ttops_group total;
    TTOPS_LIST(ttops_group) groups;
    ttops_intern keys;    /* numbered as the groups */
    ttops_intern members; /* pairs of a group and a model */
    ttops_intern operations;
    ttops_intern names; /* pairs of a position and a name, as keys */

    ttops_buf key; /* scratch space */
    ttops_values values[TTOPS_MAX_USAGE_FIELDS];
    ttops_arena arena;
};

/* tally.c. */

/* `text` is NULL for a field that is lacking. */
void ttops_key_add(ttops_buf *key, const char *text);
/* Takes the next cell off a key. */
const char *ttops_key_next(const char **key);

/* Counts the current configuration, once, in the group of tally->key. */
void ttops_count_in_group(ttops_tally *tally, const ttops_model_use *uses, size_t count);
/* The most executed first. */
int ttops_by_use(const void *left, const void *right);

/* Each of these two files counts a configuration in its groups, puts the groups in order and names their first
 * columns, and gives the cells of one group for those. */

/* fields.c. */

ttops_status ttops_take_fields(ttops_tally *tally, const char *list, ttops_error *err);
ttops_status ttops_count_fields(ttops_tally *tally, const ttops_used *used, ttops_error *err);
void ttops_arrange_fields(ttops_tally *tally, ttops_table *table);
void ttops_add_field_cells(const ttops_tally *tally, const ttops_group *group, ttops_table *table);

/* arguments.c. */

void ttops_count_arguments(ttops_tally *tally, const ttops_used *used);
void ttops_arrange_arguments(ttops_tally *tally, ttops_table *table);
void ttops_add_argument_cells(const ttops_tally *tally, const ttops_group *group, ttops_table *table);

/* The columns that follow those. */
extern const ttops_column ttops_count_columns[4];

#endif
