/* A chip's management core, and the telemetry that its firmware leaves in memory. All of this only reads. */
#ifndef TTOPS_HAL_TENSTORRENT_CHIP_ARC_H
#define TTOPS_HAL_TENSTORRENT_CHIP_ARC_H

#include "hal/tenstorrent/chip/access.h"
#include "hal/tenstorrent/readings/telemetry.h"

typedef struct {
    ttops_tt_arch arch;
    ttops_tt_area registers;
    ttops_tt_area memory; /* its offsets are the firmware's pointers */
} ttops_tt_arc;

ttops_tt_arc ttops_tt_arc_of(ttops_tt_arch arch, const ttops_tt_access *access);
/* Whether `count` words at a pointer that the firmware gave lie within its memory. */
bool ttops_tt_arc_holds(uint64_t pointer, uint64_t count);
/* Grayskull and Wormhole. Fails unless the code shows that firmware is running. */
ttops_status ttops_tt_read_post_code(const ttops_tt_arc *arc, uint32_t *code, ttops_error *err);

/* Wormhole and Blackhole. */
ttops_status ttops_tt_read_tags(const ttops_tt_arc *arc, ttops_tt_tags *tags, ttops_error *err);
/* At the pointer that the mailbox gave. */
ttops_status ttops_tt_read_block_at(const ttops_tt_arc *arc, uint32_t pointer, ttops_tt_block *block, ttops_error *err);
/* Where a Wormhole keeps it, which takes no message. */
ttops_status ttops_tt_read_wormhole_block(const ttops_tt_access *access, ttops_tt_block *block, ttops_error *err);

#endif
