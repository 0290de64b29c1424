/* A simulated chip behind hal's access interface. Its firmware gets a step after each word, so a store that comes out
 * of order is acted on too soon. A test fails if it leaves an offence on record. */
#ifndef TTOPS_TESTS_HAL_TENSTORRENT_BENCH_H
#define TTOPS_TESTS_HAL_TENSTORRENT_BENCH_H

#include <limits.h>

#include "hal/tenstorrent/chip/chip.h"
#include "tests/fakes/tenstorrent/chip.h"
#include "tests/support/values.h"

enum { BENCH_PATIENT_MS = 100 * 1000, BENCH_HASTY_MS = 20 };

static struct {
    fake_chip *chip;
    ttops_tt_access access;
    unsigned reads_before_hang, turns_left;
} bench;

static ttops_error err;

static inline fake_place bench_place(ttops_tt_tile tile, uint64_t address)
{
    return tile.x == TTOPS_TT_BAR ? (fake_place){FAKE_BAR, FAKE_BAR, address} : (fake_place){tile.x, tile.y, address};
}

static inline ttops_status bench_read(void *ctx, ttops_tt_tile tile, uint64_t address, uint32_t *words, size_t count,
                                      ttops_error *error)
{
    for (size_t i = 0; i < count; i++, fake_step(bench.chip)) {
        if (bench.reads_before_hang-- == 0)
            bench.chip->quirks |= FAKE_HUNG;
        words[i] = fake_read(bench.chip, bench_place(tile, address + 4 * i));
    }
    return TTOPS_OK;
}

static inline ttops_status bench_write(void *ctx, ttops_tt_tile tile, uint64_t address, const uint32_t *words,
                                       size_t count, ttops_error *error)
{
    for (size_t i = 0; i < count; i++, fake_step(bench.chip))
        fake_write(bench.chip, bench_place(tile, address + 4 * i), words[i]);
    return TTOPS_OK;
}

static inline ttops_status bench_write_half(void *ctx, ttops_tt_tile tile, uint64_t address, uint16_t half,
                                            ttops_error *error)
{
    fake_write_half(bench.chip, bench_place(tile, address), half);
    fake_step(bench.chip);
    return TTOPS_OK;
}

static inline ttops_status bench_may_send(void *ctx, ttops_error *error)
{
    if (bench.turns_left == 0)
        return ttops_fail(error, TTOPS_TT_UNAVAILABLE, "not our turn");
    bench.turns_left--;
    return TTOPS_OK;
}

/* The access can write, and the chip objects to that until the test says may_be_written. */
static inline fake_chip *bench_plug(fake_kind kind, unsigned quirks)
{
    bench.chip = fake_chip_new(kind, 0x0100014511720007, quirks);
    bench.access = (ttops_tt_access){bench_read, bench_write, bench_write_half, bench_may_send, NULL, BENCH_PATIENT_MS};
    bench.reads_before_hang = bench.turns_left = UINT_MAX;
    return bench.chip;
}

static inline void bench_check_conduct(void)
{
    for (const fake_chip *chip = bench.chip; chip; chip = chip->remote)
        ck_assert_str_eq(chip->offence, "");
}

#define assert_fails(call, status, text)    \
    do {                                    \
        ck_assert_int_eq(call, status);     \
        assert_contains(err.message, text); \
    } while (0)

#endif
