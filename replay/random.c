#include "replay/random.h"

uint64_t ttops_random_next(ttops_random *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15;

    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

void ttops_random_fill(ttops_random *random, int8_t *values, size_t count, int limit)
{
    enum { BITS = 16, PER_NUMBER = 64 / BITS };
    const uint64_t choices = 2 * (uint64_t)limit + 1;
    uint64_t bits = 0;

    for (size_t i = 0; i < count; i++, bits >>= BITS) {
        if (i % PER_NUMBER == 0)
            bits = ttops_random_next(random);
        values[i] = (int8_t)((int)(((bits & UINT16_MAX) * choices) >> BITS) - limit);
    }
}
