/* The database's ids for things that the client has numbered from 0. */
#ifndef TTOPS_LOADER_DB_IDS_H
#define TTOPS_LOADER_DB_IDS_H

#include "base/intern.h"
#include "loader/db/statement.h"

typedef TTOPS_LIST(int64_t) ttops_ids; /* 0 is null */

/* Appends the first column of a result, which must have `expected` rows. */
ttops_status ttops_ids_take(ttops_ids *ids, const ttops_table *rows, size_t expected, ttops_error *err);
/* Adds the texts of a set, from number `first` on. */
void ttops_array_add_set(ttops_array *array, const ttops_intern *set, size_t first);

/* A result whose rows are found by their column "id". Start from {0}; run a statement into `rows`, then index it. */
typedef struct {
    ttops_table rows;
    ttops_intern ids;
} ttops_lookup;

ttops_status ttops_lookup_index(ttops_lookup *lookup, ttops_error *err);
/* The number of the row, or TTOPS_NONE. */
uint32_t ttops_lookup_find(const ttops_lookup *lookup, int64_t id);
void ttops_lookup_free(ttops_lookup *lookup);

#endif
