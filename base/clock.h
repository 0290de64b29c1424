/* Time that only goes forward, for measuring and for bounding waits. */
#ifndef TTOPS_BASE_CLOCK_H
#define TTOPS_BASE_CLOCK_H

#include <stdbool.h>

/* Seconds since some fixed moment. */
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
