/* SplitMix64. A seed gives the same numbers on every machine. */
#ifndef TTOPS_REPLAY_RANDOM_H
#define TTOPS_REPLAY_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state; /* at first, the seed */
} ttops_random;

uint64_t ttops_random_next(ttops_random *random);
/* Spread evenly from -limit to limit, which is at most 127. */
void ttops_random_fill(ttops_random *random, int8_t *values, size_t count, int limit);

#endif
