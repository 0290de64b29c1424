#include "base/clock.h"

#include <math.h>
#include <time.h>

double ttops_clock_now(void)
{
    struct timespec now = {0};

    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void ttops_clock_sleep(double seconds)
{
    if (seconds > 0)
        (void)nanosleep(&(struct timespec){(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)}, NULL);
}

ttops_deadline ttops_deadline_in(int milliseconds)
{
    return (ttops_deadline){ttops_clock_now() + milliseconds / 1e3};
}

int ttops_deadline_left_ms(ttops_deadline deadline)
{
    return (int)ceil(fmax(deadline.at - ttops_clock_now(), 0) * 1e3);
}
