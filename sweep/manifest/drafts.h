/* Adds entries to a manifest's registry by editing its text, so that comments and layout stay as they are. */
#ifndef TTOPS_SWEEP_MANIFEST_DRAFTS_H
#define TTOPS_SWEEP_MANIFEST_DRAFTS_H

#include "base/formats/table.h"
#include "sweep/manifest/manifest.h"

/* Puts in `edited` the whole file with a draft for each of `runs` that the registry lacks; nothing if *added is 0.
 * `runs` has the columns of loader/runs/sql/describe_runs.sql. `last_known` is the highest id from before this load.
 * A run whose id or uid the registry gives to another is bad input. */
ttops_status ttops_add_drafts(const ttops_manifest *manifest, const ttops_table *runs, int64_t last_known,
                              ttops_buf *edited, size_t *added, ttops_error *err);

#endif
