/* One test record of a sweep. */
#ifndef TTOPS_SWEEP_RESULTS_RECORD_H
#define TTOPS_SWEEP_RESULTS_RECORD_H

#include "base/json/read.h"
#include "sweep/results/attempt.h"

/* The run_type of what 'ttops replay' writes, and the data_source of its records. */
#define TTOPS_REPLAY_RUN_TYPE "replay"
#define TTOPS_REPLAY_SOURCE "ttops replay"

enum { TTOPS_LONGEST_LABEL = 800 }; /* bytes; a run's id and name share an index entry */

/* The texts that can be long. */
typedef enum {
    TTOPS_DETAIL_ERROR,
    TTOPS_DETAIL_ERROR_HASH,
    TTOPS_DETAIL_MESSAGE,
    TTOPS_DETAIL_METRICS, /* a JSON object */
    TTOPS_DETAILS,
} ttops_detail;

typedef struct {
    ttops_attempt attempt;
    const char *details[TTOPS_DETAILS]; /* NULL, and never empty, if absent */
    bool is_replayed;
    bool has_odd_status; /* nothing in the record tells its outcome, so it is taken to have failed */
} ttops_result;

/* The strings live in `arena`. */
ttops_status ttops_result_read(const ttops_json_stream *stream, const ttops_json *record, ttops_arena *arena,
                               ttops_result *result, ttops_error *err);

/* Whether ttops_result_label() would give this text back. */
bool ttops_is_result_label(const char *text);

/* The three below read a member that may be absent, or say nothing: upstream writes "None", "n/a" and "Unknown" for
 * what it does not know. They then give NULL or TTOPS_NO_TIME. */

/* A string or an integer. */
ttops_status ttops_result_text(const ttops_json_stream *stream, const ttops_json *value, ttops_arena *arena,
                               const char **text, ttops_error *err);
/* The same, if it is short. */
ttops_status ttops_result_label(const ttops_json_stream *stream, const ttops_json *value, ttops_arena *arena,
                                const char **label, ttops_error *err);
ttops_status ttops_result_time(const ttops_json_stream *stream, const ttops_json *value, int64_t *microseconds,
                               ttops_error *err);

#endif
