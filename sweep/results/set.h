/* The results of any number of files, checked and held until they are stored. Start from {0}. */
#ifndef TTOPS_SWEEP_RESULTS_SET_H
#define TTOPS_SWEEP_RESULTS_SET_H

#include "base/intern.h"
#include "sweep/results/file.h"

typedef struct {
    TTOPS_LIST(ttops_result_file) files;
    TTOPS_LIST(ttops_attempt) attempts; /* file after file */
    size_t skipped_files;

    ttops_spool *spool; /* of the details */
    ttops_buf record;
    ttops_intern labels;
    ttops_arena texts;
} ttops_result_set;

/* *is_other says whether it failed only because the file is of another kind. */
ttops_status ttops_result_set_read(ttops_result_set *set, ttops_input *input, const char *name,
                                   const ttops_notices *notices, bool *is_other, ttops_error *err);
/* Copies an attempt's strings into the set, so that they last as long as it does. */
ttops_status ttops_result_set_keep(ttops_result_set *set, ttops_attempt *attempt, ttops_error *err);
/* The strings last until the next call. */
ttops_status ttops_result_set_details(ttops_result_set *set, const ttops_attempt *attempt,
                                      const char *details[TTOPS_DETAILS], ttops_error *err);
void ttops_result_set_free(ttops_result_set *set);

#endif
