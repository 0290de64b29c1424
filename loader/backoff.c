#include "loader/backoff.h"

#include <poll.h>
#include <sys/random.h>
#include <time.h>

enum { FIRST_PAUSE = 100, LONGEST_PAUSE = 3200 };

static int64_t milliseconds_now(void)
{
    struct timespec now = {0};

    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Between half of `pause` and all of it. */
static int64_t jittered(int64_t pause)
{
    uint16_t random = 0;

    if (getrandom(&random, sizeof random, GRND_NONBLOCK) != (ssize_t)sizeof random)
        return pause;
    return pause - random % (pause / 2);
}

ttops_backoff ttops_backoff_start(int seconds)
{
    return (ttops_backoff){milliseconds_now() + (int64_t)seconds * 1000, FIRST_PAUSE};
}

bool ttops_backoff_is_over(const ttops_backoff *backoff)
{
    return milliseconds_now() >= backoff->deadline;
}

void ttops_backoff_pause(ttops_backoff *backoff)
{
    int64_t pause = jittered(backoff->pause);
    int64_t left = backoff->deadline - milliseconds_now();

    if (left > 0)
        (void)poll(NULL, 0, (int)(pause < left ? pause : left));
    if (backoff->pause < LONGEST_PAUSE)
        backoff->pause *= 2;
}
