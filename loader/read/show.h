/* All that is known of one configuration. */
#ifndef TTOPS_LOADER_READ_SHOW_H
#define TTOPS_LOADER_READ_SHOW_H

#include "loader/db/db.h"

/* Start from {0}. sql/show_*.sql give the columns. */
typedef struct {
    ttops_table configuration, bisection; /* one row each */
    ttops_table arguments, models, runs, results;
} ttops_portrait;

/* `id` is one that ttops_find_hash() gave, in the same transaction. */
ttops_status ttops_portray(ttops_db *db, const char *id, ttops_portrait *portrait, ttops_error *err);
void ttops_portrait_free(ttops_portrait *portrait);

#endif
