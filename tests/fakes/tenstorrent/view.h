/* Two mebibytes of a chip, shown in a file that the program under test maps too.
 *
 * Its stores are found by comparing with a copy. So their order is not seen, nor is one that changes nothing; the Check
 * suites, which see each access, make up for that. */
#ifndef TTOPS_TESTS_FAKES_TENSTORRENT_VIEW_H
#define TTOPS_TESTS_FAKES_TENSTORRENT_VIEW_H

#include "tests/fakes/tenstorrent/chip.h"

enum { FAKE_VIEW_SIZE = 2 << 20 };

typedef struct {
    uint32_t *shared, *copy;
    fake_place start;
    bool is_shown;
} fake_view;

void fake_view_map(fake_view *view, int file, uint64_t offset);
void fake_view_show(fake_view *view, const fake_chip *chip, fake_place start);
/* Hands the chip what was stored since the last call. That is all up to some moment, in order of address. */
void fake_view_collect(fake_view *view, fake_chip *chip);
/* Shows a change that the firmware made, if it lies within. */
void fake_view_mirror(fake_view *view, fake_place place, uint32_t value, uint32_t mask);

#endif
