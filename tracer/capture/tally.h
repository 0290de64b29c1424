/* The distinct calls in any number of raw files, and how often each was made.
 *
 * A model makes the same few thousand calls again and again, and their files differ only in the number at the top and
 * in the addresses of objects. So the rest of a file's text is remembered, and one that comes again is counted without
 * being parsed. Memory follows the number of distinct calls, and the result does not depend on the order of the files.
 * Most of the time then goes into opening files, so they wait in batches, which several threads read.
 */
#ifndef TTOPS_TRACER_CAPTURE_TALLY_H
#define TTOPS_TRACER_CAPTURE_TALLY_H

#include "tracer/capture/call.h"

enum { TTOPS_RAW_PROBLEMS_KEPT = 10 };

typedef struct {
    const char *text; /* compact JSON: [operation, body, mesh] */
    int64_t count;
    ttops_buf first_file; /* the path that sorts first */
} ttops_raw_count;

typedef struct {
    const char *operation;
    size_t files;
} ttops_raw_unlisted;

/* Where a file is counted. */
typedef struct {
    ttops_raw_fate fate;
    uint32_t number; /* in `calls` or in `unlisted` */
} ttops_raw_place;

typedef struct {
    const char *path;
    uint32_t text; /* its number in `file_texts`, or TTOPS_NONE */
} ttops_raw_waiting;

/* Set `filter` and zero the rest. */
typedef struct {
    const ttops_raw_filter *filter;

    size_t taken, filtered, unreadable; /* files */
    TTOPS_LIST(ttops_raw_count) calls;
    TTOPS_LIST(ttops_raw_unlisted) unlisted; /* among the filtered */
    TTOPS_LIST(char *) problems;             /* of the unreadable files, the messages that sort first, in order */

    ttops_intern call_texts;     /* numbered as `calls` */
    ttops_intern unlisted_names; /* numbered as `unlisted` */
    ttops_intern file_texts;
    TTOPS_LIST(ttops_raw_place) file_places; /* numbered as `file_texts` */
    size_t remembered_bytes;
    TTOPS_LIST(ttops_raw_waiting) batch;
    ttops_arena batch_paths;
    ttops_buf file, text;
    ttops_raw_fate fate; /* of the call in `text` */
    ttops_arena arena;
} ttops_raw_tally;

/* That the file cannot be read is no failure of this call. */
ttops_status ttops_raw_tally_add(ttops_raw_tally *tally, const char *path, ttops_error *err);
/* Call after the last file. It counts those that still wait, and puts the calls in the order of their first files,
 * and the unlisted operations in that of their names. */
ttops_status ttops_raw_tally_finish(ttops_raw_tally *tally, ttops_error *err);
ttops_status ttops_raw_tally_call(const ttops_raw_count *counted, ttops_arena *arena, ttops_raw_call *call,
                                  ttops_error *err);
void ttops_raw_tally_free(ttops_raw_tally *tally);

#endif
