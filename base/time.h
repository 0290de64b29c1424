/* Moments, and time that only goes forward. */
#ifndef TTOPS_BASE_TIME_H
#define TTOPS_BASE_TIME_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

/* In place of a count of microseconds. It is before every time. */
#define TTOPS_NO_TIME INT64_MIN

/* Reads ISO 8601 such as 2026-04-01T02:00:01.25+02:00 as microseconds since 1970. The fraction is optional, and without
 * a zone it is UTC. The forms "2026-04-01 02:00:01" and "2026-04-01_02-00-01" are taken too. */
TTOPS_MUST_CHECK bool ttops_parse_timestamp(const char *text, int64_t *microseconds);

typedef enum {
    TTOPS_TIME_ISO,     /* 2026-04-01T02:00:01 */
    TTOPS_TIME_PLAIN,   /* 2026-04-01 02:00:01 */
    TTOPS_TIME_COMPACT, /* 20260401_020001 */
} ttops_time_style;

typedef struct {
    char text[32];
} ttops_time_text;

/* The present, in this host's zone. */
ttops_time_text ttops_local_time(ttops_time_style style);

/* Seconds since some fixed moment, for measuring and for bounding waits. */
double ttops_clock_now(void);
/* Ends early if a signal is handled. */
void ttops_clock_sleep(double seconds);

typedef struct {
    double at;
} ttops_deadline;

ttops_deadline ttops_deadline_in(int milliseconds);
/* Rounded up; 0 once it has passed. */
int ttops_deadline_left_ms(ttops_deadline deadline);

static inline bool ttops_deadline_passed(ttops_deadline deadline)
{
    return ttops_deadline_left_ms(deadline) == 0;
}

#endif
