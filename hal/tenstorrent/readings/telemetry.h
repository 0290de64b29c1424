/* From the raw words that a chip's firmware publishes to readings. */
#ifndef TTOPS_HAL_TENSTORRENT_READINGS_TELEMETRY_H
#define TTOPS_HAL_TENSTORRENT_READINGS_TELEMETRY_H

#include <stdint.h>

#include "hal/device/device.h"

typedef enum { TTOPS_TT_GRAYSKULL, TTOPS_TT_WORMHOLE, TTOPS_TT_BLACKHOLE } ttops_tt_arch;

enum { TTOPS_TT_TAG_LIMIT = 128, TTOPS_TT_BLOCK_WORDS = 50 };

/* The tag table of Blackhole, and of Wormhole from firmware 18.4. */
typedef struct {
    uint32_t values[TTOPS_TT_TAG_LIMIT];
    bool present[TTOPS_TT_TAG_LIMIT];
} ttops_tt_tags;

/* The fixed block of Grayskull and Wormhole. */
typedef struct {
    uint32_t words[TTOPS_TT_BLOCK_WORDS];
} ttops_tt_block;

/* Both add identity and readings, and set the model if it is not known yet. */
void ttops_tt_decode_tags(ttops_tt_arch arch, const ttops_tt_tags *tags, ttops_device *device);
void ttops_tt_decode_block(ttops_tt_arch arch, const ttops_tt_block *block, bool is_remote, ttops_device *device);

#endif
