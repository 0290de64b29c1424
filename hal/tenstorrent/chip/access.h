/* A way to a chip's memory: through its device node, or through the chip next to it. Protocols see nothing else. */
#ifndef TTOPS_HAL_TENSTORRENT_CHIP_ACCESS_H
#define TTOPS_HAL_TENSTORRENT_CHIP_ACCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* The two ways in which all that is built on this fails. Either goes into a device's record; neither ends a probe. */
#define TTOPS_TT_UNAVAILABLE TTOPS_UNMET /* nothing need be wrong with the chip */
#define TTOPS_TT_HUNG TTOPS_DEVICE

typedef struct {
    uint8_t x, y;
} ttops_tt_tile;

/* No tile: its addresses are offsets into the BAR that shows a Grayskull's or Wormhole's management core. */
enum { TTOPS_TT_BAR = UINT8_MAX };

/* How Ethernet firmware names an address in a tile. */
static inline uint64_t ttops_tt_noc_address(ttops_tt_tile tile, uint64_t address)
{
    return (uint64_t)tile.y << 42 | (uint64_t)tile.x << 36 | address;
}

/* Addresses are aligned to the size of what is moved. Stores arrive in the order in which they were made. */
typedef struct {
    ttops_status (*read)(void *ctx, ttops_tt_tile tile, uint64_t address, uint32_t *words, size_t count,
                         ttops_error *err);
    /* These three are NULL where nothing may be written. */
    ttops_status (*write)(void *ctx, ttops_tt_tile tile, uint64_t address, const uint32_t *words, size_t count,
                          ttops_error *err);
    ttops_status (*write_half)(void *ctx, ttops_tt_tile tile, uint64_t address, uint16_t half, ttops_error *err);
    ttops_status (*may_send)(void *ctx, ttops_error *err);
    void *ctx;
    int limit_ms; /* of each wait for an answer */
} ttops_tt_access;

/* Addresses in one tile, counted from `base`. */
typedef struct {
    const ttops_tt_access *access;
    ttops_tt_tile tile;
    uint64_t base;
} ttops_tt_area;

/* Asked before each exchange. One that has begun is seen through, so that no answer is left for the next user. */
ttops_status ttops_tt_may_send(const ttops_tt_area *area, ttops_error *err);

ttops_status ttops_tt_read(const ttops_tt_area *area, uint32_t offset, uint32_t *words, size_t count, ttops_error *err);
/* Reads a word that is all ones only on a hung or absent chip, such as a pointer. */
ttops_status ttops_tt_read_valid(const ttops_tt_area *area, uint32_t offset, uint32_t *word, ttops_error *err);
ttops_status ttops_tt_write(const ttops_tt_area *area, uint32_t offset, const uint32_t *words, size_t count,
                            ttops_error *err);
ttops_status ttops_tt_write_word(const ttops_tt_area *area, uint32_t offset, uint32_t word, ttops_error *err);
ttops_status ttops_tt_write_half(const ttops_tt_area *area, uint32_t offset, uint16_t half, ttops_error *err);

typedef struct {
    const char *what; /* reads as in "waited for %s" */
    uint32_t offset;
    uint32_t value;
    uint32_t mask;   /* the bits to compare; 0 for all */
    bool to_differ;  /* waits for anything but `value` */
    bool is_brief;   /* it should hold already, so it gets a tenth of the limit */
    bool shows_hang; /* running out of time means that the chip is hung */
} ttops_tt_wait;

/* Polls with ttops_tt_read_valid(). `last`, which may be NULL, receives what ended the wait. */
ttops_status ttops_tt_await(const ttops_tt_area *area, const ttops_tt_wait *wait, uint32_t *last, ttops_error *err);

#endif
