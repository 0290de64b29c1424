/* Attempts at tests, and which of those in a run are repeats of each other, or retries. */
#ifndef TTOPS_SWEEP_RESULTS_ATTEMPT_H
#define TTOPS_SWEEP_RESULTS_ATTEMPT_H

#include "base/io/spool.h"
#include "base/list.h"
#include "base/timestamp.h"

enum { TTOPS_MOST_ATTEMPTS = 10000 }; /* at one module's vector in one run */

/* Its place among the attempts at its test, in order of time. */
typedef struct {
    int16_t number; /* from 1; 0 for none */
    bool is_last;
} ttops_turn;

/* What is short in a record, and so stays in memory. Only the test, the vector and the outcome are never NULL. */
typedef struct {
    const char *test;
    const char *vector; /* the input hash; without one, a digest of the test's parameters */
    const char *suite, *card, *runner_card, *host;
    const char *status, *sha;
    const char *outcome; /* passed, failed or skipped */
    const char *duration_metric;
    double duration;
    int64_t started, finished; /* microseconds since 1970, or TTOPS_NO_TIME */
    uint32_t error_digest;
    bool has_hash;

    ttops_extent details; /* where the rest of the record waits */
    uint32_t arrival;     /* decides between attempts of one time */
    int32_t test_id;
    ttops_turn stored; /* as the database has it */
    ttops_turn turn;   /* as it is to be; a repeat has none */
} ttops_attempt;

typedef TTOPS_LIST(ttops_attempt *) ttops_attempts;

/* Only for telling two errors apart, within one process. Takes NULL. */
uint32_t ttops_error_digest(const char *error);

/* Takes all of one run's attempts, stored and new, and gives each its turn. They end up in order of vector. */
ttops_status ttops_take_turns(ttops_attempts *attempts, ttops_error *err);

#endif
