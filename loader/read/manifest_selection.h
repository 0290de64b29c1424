/* The part of the database that a manifest's targets stand for. ttops_default_manifest() finds the usual manifest. */
#ifndef TTOPS_LOADER_READ_MANIFEST_SELECTION_H
#define TTOPS_LOADER_READ_MANIFEST_SELECTION_H

#include "loader/read/selection.h"
#include "sweep/manifest/manifest.h"

/* Sets the selection's run sources, which ttops_select() may then narrow. `scope` and `models_filter` may be NULL.
 * Call inside a transaction. */
ttops_status ttops_select_manifest(ttops_db *db, const char *manifest_path, const char *scope,
                                   const char *models_filter, ttops_selection *selection, ttops_error *err);

#endif
