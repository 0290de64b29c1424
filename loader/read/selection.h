/* Which configurations and executions a command is about. */
#ifndef TTOPS_LOADER_READ_SELECTION_H
#define TTOPS_LOADER_READ_SELECTION_H

#include "loader/db/db.h"

/* As the user typed them. Each is a list with commas, but for the mesh; NULL selects all. */
typedef struct {
    const char *operations, *hardware, *mesh, *hashes;
    const char *models;      /* names; failing that, parts of any name */
    const char *model_files; /* parts of source files, as upstream takes them */
    bool has_no_lists;       /* each is one name, commas and all */
} ttops_filter;

enum { TTOPS_BY_OPERATION, TTOPS_BY_HARDWARE, TTOPS_BY_MESH, TTOPS_BY_HASH, TTOPS_BY_SOURCE, TTOPS_SELECTORS };

/* The parameters of sql/parts/selection.sql, as array literals; NULL selects all, so {0} is everything. */
typedef struct {
    const char *arrays[TTOPS_SELECTORS];
    ttops_arena texts;
} ttops_selection;

/* An operation, model or hash that does not exist is bad input. Unknown hardware or an unknown mesh selects nothing,
 * with a warning. Call inside a transaction. */
ttops_status ttops_select(ttops_db *db, const ttops_filter *filter, ttops_selection *selection, ttops_error *err);
/* Only its errors and warnings. An empty result may mean a mistyped name, which deserves them. */
ttops_status ttops_check_names(ttops_db *db, const ttops_filter *filter, ttops_error *err);
void ttops_selection_free(ttops_selection *selection);

/* The configurations that a current hash, a previous one or an unambiguous prefix stands for: id, config_hash.
 * There are several only for a previous hash that left out the mesh. */
ttops_status ttops_find_hash(ttops_db *db, const char *hash, ttops_table *found, ttops_error *err);

#endif
