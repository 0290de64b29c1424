/* The file in which the runs of many models gather.
 *
 * It is merged by the rules of a corpus, but unlike an export it goes on from its earlier self: configurations keep
 * their ids and their order, the metadata keeps its members, and each `sweep_source_hash` keeps an element. */
#ifndef TTOPS_TRACER_CAPTURE_MASTER_H
#define TTOPS_TRACER_CAPTURE_MASTER_H

#include "tracer/capture/tally.h"

/* One run's calls. */
typedef struct {
    const ttops_raw_tally *tally; /* finished */
    const ttops_json *host;       /* a canonical machine_info */
    const ttops_json *execution;  /* from ttops_raw_run_execution() */
} ttops_master_addition;

typedef struct {
    size_t added, configurations, operations; /* the last two are the master's, afterwards */
} ttops_master_summary;

/* Whether a merge would succeed now. */
ttops_status ttops_master_check(const char *path, ttops_error *err);
/* Under a lock, and whole or not at all. A missing or empty file starts a new master, and so does "-". One that cannot
 * be read, or not written again without loss, is refused. The folder must exist. */
ttops_status ttops_master_merge(const char *path, const ttops_master_addition *addition, const ttops_notices *notices,
                                ttops_master_summary *summary, ttops_error *err);

#endif
