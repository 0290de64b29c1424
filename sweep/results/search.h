/* Finds the result files in what a user names: a file, a zip archive, or a directory of both at any depth. */
#ifndef TTOPS_SWEEP_RESULTS_SEARCH_H
#define TTOPS_SWEEP_RESULTS_SEARCH_H

#include "sweep/results/set.h"

/* What is plainly no shard is skipped with a note. What may be one and cannot be read is an error, since a lost shard
 * hides its failures. */
ttops_status ttops_search_results(ttops_result_set *set, const char *path, const ttops_notices *notices,
                                  ttops_error *err);

#endif
