/* Pauses between tries, for a bounded time. They are random, so that jobs which failed together part. */
#ifndef TTOPS_LOADER_DB_BACKOFF_H
#define TTOPS_LOADER_DB_BACKOFF_H

#include "base/time.h"

typedef struct {
    ttops_deadline deadline;
    int pause_ms;
} ttops_backoff;

ttops_backoff ttops_backoff_start(int seconds);
bool ttops_backoff_is_over(const ttops_backoff *backoff);
/* Sleeps longer each time, and never past the deadline. */
void ttops_backoff_pause(ttops_backoff *backoff);

#endif
