/* A file on its way into a corpus.
 *
 * An execution's key and run depend on the file's trace_uid, which may come last. So while corpus_add.c reads the file,
 * rows hold the number of their spelling as written; corpus_close.c puts in the real numbers.
 */
#ifndef TTOPS_TRACER_CORPUS_FILE_H
#define TTOPS_TRACER_CORPUS_FILE_H

#include "tracer/corpus/corpus.h"

typedef struct {
    ttops_corpus *corpus;
    const ttops_corpus_watcher *watcher;
    const char *path;
    ttops_trace_header header;
    size_t first_execution;
    ttops_intern written; /* each after the name of its run, if that came from run_counts */
    ttops_intern machines;
    ttops_json listed_runs; /* header.runs */
    ttops_buf text;
} ttops_corpus_file;

/* By configuration, key and run. */
int ttops_corpus_key_order(const ttops_corpus_execution *first, const ttops_corpus_execution *second);

ttops_status ttops_corpus_close_file(ttops_corpus_file *file, ttops_error *err);

#endif
