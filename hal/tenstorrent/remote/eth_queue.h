/* Reading the Wormhole at the other end of a link, through the command queue of stock Ethernet firmware. */
#ifndef TTOPS_HAL_TENSTORRENT_REMOTE_ETH_QUEUE_H
#define TTOPS_HAL_TENSTORRENT_REMOTE_ETH_QUEUE_H

#include "hal/tenstorrent/chip/access.h"

/* Must stay where it is while in use, and needs no closing. */
typedef struct {
    ttops_tt_access remote; /* can only read */

    ttops_tt_area tile;
    uint32_t far_chip, far_rack;
} ttops_tt_eth_queue;

/* Writes nothing yet. The link of `tile` is up. */
ttops_status ttops_tt_eth_queue_open(ttops_tt_eth_queue *queue, const ttops_tt_access *local, ttops_tt_tile tile,
                                     ttops_error *err);

#endif
