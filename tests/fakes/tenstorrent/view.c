#include "tests/fakes/tenstorrent/view.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "tests/fakes/tenstorrent/firmware.h"

enum { WORDS = FAKE_VIEW_SIZE / 4, PAGE_WORDS = 1024 };

void fake_view_map(fake_view *view, int file, uint64_t offset)
{
    view->shared = mmap(NULL, FAKE_VIEW_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)offset);
    view->copy = malloc(FAKE_VIEW_SIZE);
    if (view->shared == MAP_FAILED || !view->copy)
        abort();
}

static bool shows(const fake_view *view, fake_place place)
{
    return view->is_shown && fake_same_tile(place, view->start) && place.address - view->start.address < FAKE_VIEW_SIZE;
}

void fake_view_show(fake_view *view, const fake_chip *chip, fake_place start)
{
    view->start = start;
    view->is_shown = true;
    memset(view->copy, 0xFF, FAKE_VIEW_SIZE); /* as where nothing answers */
    for (const fake_region *region = chip->regions; region < chip->regions + chip->region_count; region++)
        if (shows(view, region->start) && !(chip->quirks & FAKE_HUNG))
            memcpy(view->copy + (region->start.address - start.address) / 4, region->words, region->size);
    memcpy(view->shared, view->copy, FAKE_VIEW_SIZE);
}

/* Brings the copy up to date, and marks the words that were not. */
static bool catch_up(fake_view *view, bool *changed)
{
    bool found = false;

    for (size_t page = 0; page < WORDS; page += PAGE_WORDS) {
        if (memcmp(view->shared + page, view->copy + page, sizeof(uint32_t) * PAGE_WORDS) == 0)
            continue;
        found = true;
        for (size_t i = page; i < page + PAGE_WORDS; i++) {
            uint32_t word = __atomic_load_n(&view->shared[i], __ATOMIC_SEQ_CST);

            changed[i] |= word != view->copy[i];
            view->copy[i] = word;
        }
    }
    return found;
}

void fake_view_collect(fake_view *view, fake_chip *chip)
{
    static bool changed[WORDS];

    if (!view->is_shown || !catch_up(view, changed))
        return;
    while (catch_up(view, changed)) /* one pass can see a store and have missed an earlier one */
        continue;
    for (bool *mark = changed; (mark = memchr(mark, true, (size_t)(changed + WORDS - mark))) != NULL; *mark = false) {
        size_t index = (size_t)(mark - changed);

        fake_notice(chip, fake_after(view->start, 4 * index), view->copy[index]);
    }
}

void fake_view_mirror(fake_view *view, fake_place place, uint32_t value, uint32_t mask)
{
    if (!shows(view, place))
        return;

    size_t index = (place.address - view->start.address) / 4;
    uint32_t word = view->copy[index];
    view->copy[index] = (word & ~mask) | (value & mask);
    while (!__atomic_compare_exchange_n(&view->shared[index], &word, (word & ~mask) | (value & mask), false,
                                        __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
        continue;
}
