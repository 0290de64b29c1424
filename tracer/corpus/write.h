/* A finished corpus as a V2 trace: the bytes that loading its files and exporting them would give. */
#ifndef TTOPS_TRACER_CORPUS_WRITE_H
#define TTOPS_TRACER_CORPUS_WRITE_H

#include "tracer/corpus/corpus.h"

/* "-" is standard output, and `path` may be one of the corpus's files. `extra_metadata` is an object or NULL; its
 * members go into the `metadata`, except where one is computed. */
ttops_status ttops_corpus_write(const ttops_corpus *corpus, const char *path, const ttops_json *extra_metadata,
                                const ttops_notices *notices, ttops_error *err);
/* The same for a file that goes on from an earlier one. Configurations stay in their order of arrival and have `ids`,
 * and the `models` of `metadata` stay at the head of that list. */
ttops_status ttops_corpus_write_master(const ttops_corpus *corpus, const char *path, const ttops_json *metadata,
                                       const int64_t *ids, const ttops_notices *notices, ttops_error *err);

#endif
