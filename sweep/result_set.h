/* The results in any number of files and directories, checked and set aside in a spool. Start from {0}. */
#ifndef TTOPS_SWEEP_RESULT_SET_H
#define TTOPS_SWEEP_RESULT_SET_H

#include "base/list.h"
#include "base/spool.h"
#include "sweep/result_file.h"

typedef struct {
    TTOPS_LIST(ttops_result_file) files;
    size_t skipped_files;

    ttops_spool *spool;
    TTOPS_LIST(ttops_extent) records; /* file after file */
    ttops_buf record;
    ttops_arena texts;
} ttops_result_set;

/* A directory is searched to any depth, in order of name, and its other files are skipped with a note. */
ttops_status ttops_result_set_add(ttops_result_set *set, const char *path, const ttops_notices *notices,
                                  ttops_error *err);

/* `file` is an index into set->files. */
typedef ttops_status ttops_spooled_result_fn(void *ctx, size_t file, const ttops_result *result, ttops_error *err);
ttops_status ttops_result_set_each(ttops_result_set *set, ttops_spooled_result_fn *receive, void *ctx,
                                   ttops_error *err);

/* Completes what a file says of its run: from `given`, then from the run objects of the set if they are all of one run
 * that it could belong to, then from `fallback`. The pipeline may still be NULL. */
ttops_run_facts ttops_result_set_run(const ttops_result_set *set, size_t file, const ttops_run_facts *given,
                                     const ttops_run_facts *fallback);
void ttops_result_set_free(ttops_result_set *set);

#endif
