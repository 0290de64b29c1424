#include "loader/db/backoff.h"

#include <stdint.h>
#include <sys/random.h>

enum { FIRST_PAUSE_MS = 100, LONGEST_PAUSE_MS = 3200 };

/* Between half of `pause` and all of it. */
static int jittered(int pause)
{
    uint16_t random = 0;

    if (getrandom(&random, sizeof random, GRND_NONBLOCK) != (ssize_t)sizeof random)
        return pause;
    return pause - random % (pause / 2);
}

ttops_backoff ttops_backoff_start(int seconds)
{
    return (ttops_backoff){ttops_deadline_in(seconds * 1000), FIRST_PAUSE_MS};
}

bool ttops_backoff_is_over(const ttops_backoff *backoff)
{
    return ttops_deadline_passed(backoff->deadline);
}

void ttops_backoff_pause(ttops_backoff *backoff)
{
    int pause = jittered(backoff->pause_ms);
    int left = ttops_deadline_left_ms(backoff->deadline);

    ttops_clock_sleep((pause < left ? pause : left) / 1e3);
    if (backoff->pause_ms < LONGEST_PAUSE_MS)
        backoff->pause_ms *= 2;
}
