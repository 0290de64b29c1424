/* A chip's Ethernet links, and who is at their other ends, from what stock firmware leaves in each tile. Only reads. */
#ifndef TTOPS_HAL_TENSTORRENT_CHIP_LINKS_H
#define TTOPS_HAL_TENSTORRENT_CHIP_LINKS_H

#include "hal/tenstorrent/chip/access.h"
#include "hal/tenstorrent/readings/telemetry.h"

enum { TTOPS_TT_MAX_LINKS = 16 };

typedef enum { TTOPS_TT_LINK_UNUSED, TTOPS_TT_LINK_TRAINING, TTOPS_TT_LINK_UP, TTOPS_TT_LINK_DOWN } ttops_tt_link_state;

typedef struct {
    unsigned channel;
    ttops_tt_tile tile;
    ttops_tt_link_state state;
    /* The rest is known only while it is up. */
    bool stays_on_board; /* and leads to another chip, which a cable between two ports need not */
    uint64_t far_asic_id;
    uint64_t far_board_id;              /* Blackhole */
    unsigned far_position, far_channel; /* Blackhole */
} ttops_tt_link;

typedef struct {
    size_t count;
    ttops_tt_link links[TTOPS_TT_MAX_LINKS];
} ttops_tt_links;

ttops_status ttops_tt_read_wormhole_links(const ttops_tt_access *access, ttops_tt_links *links, ttops_error *err);
/* The tags say which channels exist, and how they are addressed. */
ttops_status ttops_tt_read_blackhole_links(const ttops_tt_access *access, const ttops_tt_tags *tags,
                                           ttops_tt_links *links, ttops_error *err);
void ttops_tt_record_links(ttops_tt_arch arch, const ttops_tt_links *links, ttops_device *device);

#endif
