/* A Fabric Lite tunnel to the Blackhole at the other end of a link.
 *
 * Launching uploads a program to the second core of the link's Ethernet tile, which passes it on to the other end.
 * The first core, with its stock firmware, keeps running. */
#ifndef TTOPS_HAL_TENSTORRENT_REMOTE_FABRIC_H
#define TTOPS_HAL_TENSTORRENT_REMOTE_FABRIC_H

#include "hal/tenstorrent/chip/links.h"
#include "hal/tenstorrent/remote/fabric_image.h"

/* Must stay where it is until it is stopped. */
typedef struct {
    ttops_tt_access remote; /* can only read */

    ttops_tt_area tile;
    bool is_released; /* the core may be running */
    bool is_in_step;  /* launched, and no exchange has broken off since */
    uint32_t sender, receiver, event;
} ttops_tt_fabric;

/* Returns once both ends have shaken hands. Stop the tunnel even if this fails. */
ttops_status ttops_tt_fabric_launch(ttops_tt_fabric *fabric, const ttops_tt_access *local, const ttops_tt_link *link,
                                    const ttops_tt_fabric_image *image, ttops_error *err);
/* Puts the core back in reset, also if it does not agree to stop, and whoever's turn it is. */
ttops_status ttops_tt_fabric_stop(ttops_tt_fabric *fabric, ttops_error *err);

/* Any address and any size. Nothing acknowledges a write; read it back to be sure. */
ttops_status ttops_tt_fabric_read(ttops_tt_fabric *fabric, ttops_tt_tile tile, uint64_t address, void *bytes,
                                  size_t size, ttops_error *err);
ttops_status ttops_tt_fabric_write(ttops_tt_fabric *fabric, ttops_tt_tile tile, uint64_t address, const void *bytes,
                                   size_t size, ttops_error *err);
/* Reaches the registers of the Ethernet tile at the other end, and no others. */
ttops_status ttops_tt_fabric_write_register(ttops_tt_fabric *fabric, uint32_t address, uint32_t value,
                                            ttops_error *err);

#endif
