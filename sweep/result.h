/* One test record of a sweep. */
#ifndef TTOPS_SWEEP_RESULT_H
#define TTOPS_SWEEP_RESULT_H

#include "base/json_read.h"

/* The run_type of what 'ttops replay' writes, and the data_source of its records. */
#define TTOPS_REPLAY_RUN_TYPE "replay"
#define TTOPS_REPLAY_SOURCE "ttops replay"

typedef enum {
    TTOPS_RESULT_TEST,
    TTOPS_RESULT_HASH,
    TTOPS_RESULT_PARAMETERS, /* without a hash, a digest that tells the test's vectors apart */
    TTOPS_RESULT_CARD,
    TTOPS_RESULT_STATUS,
    TTOPS_RESULT_OUTCOME, /* passed, failed or skipped */
    TTOPS_RESULT_STARTED, /* microseconds since 1970 */
    TTOPS_RESULT_FINISHED,
    TTOPS_RESULT_SHA,
    TTOPS_RESULT_ERROR_MESSAGE,
    TTOPS_RESULT_ERROR_HASH,
    TTOPS_RESULT_METRICS, /* a JSON object */
    TTOPS_RESULT_DURATION_METRIC,
    TTOPS_RESULT_DURATION,
    TTOPS_RESULT_FIELDS,
} ttops_result_field;

/* All as text, which is how it goes to the database. Only the test and the outcome are never NULL. */
typedef struct {
    const char *fields[TTOPS_RESULT_FIELDS];
    bool is_replayed;
    bool has_odd_status; /* nothing in the record tells its outcome, so it is taken to have failed */
} ttops_result;

/* The strings live in `arena`. */
ttops_status ttops_result_read(const ttops_json_stream *stream, const ttops_json *record, ttops_arena *arena,
                               ttops_result *result, ttops_error *err);

/* Whether ttops_result_label() would give this text back. */
bool ttops_is_result_label(const char *text);

/* The two below read a member that may be absent, and give NULL for one that says nothing. */

/* A short string or an integer. Upstream writes "None", "n/a" and "Unknown" for what it does not know. */
ttops_status ttops_result_label(const ttops_json_stream *stream, const ttops_json *value, const char **label,
                                ttops_error *err);
ttops_status ttops_result_time(const ttops_json_stream *stream, const ttops_json *value, ttops_arena *arena,
                               const char **microseconds, ttops_error *err);

#endif
