/* /dev/tenstorrent/N: the driver's requests, and the mappings through which a chip on PCIe is reached. */
#ifndef TTOPS_HAL_TENSTORRENT_CHIP_NODE_H
#define TTOPS_HAL_TENSTORRENT_CHIP_NODE_H

#include "hal/tenstorrent/chip/access.h"
#include "hal/tenstorrent/chip/turn.h"
#include "hal/tenstorrent/visit.h"

typedef enum { TTOPS_TT_TO_READ, TTOPS_TT_TO_SEND } ttops_tt_purpose;

/* Must stay where it is while open. */
typedef struct {
    ttops_tt_access access;

    int refusal; /* the errno of the last call that the system refused */
    ttops_tt_arch arch;
    ttops_tt_turn turn;
    int file;
    void *bar, *window; /* each is mapped at its first use */
    uint32_t window_id;
    bool has_window_id, is_aimed;
    ttops_tt_tile aimed_tile;
    uint64_t aimed_start;
} ttops_tt_node;

/* TTOPS_TT_TO_READ maps without write permission. Close the node even if this fails. */
ttops_status ttops_tt_node_open(ttops_tt_node *node, const ttops_tt_local *chip, const ttops_probe_options *options,
                                ttops_tt_purpose purpose, ttops_error *err);
bool ttops_tt_node_is_forbidden(const ttops_tt_node *node);
/* Makes a failure the device's trouble, if it is. A chip that answered through sysfs is not in trouble merely because
 * its node is missing, taken or forbidden. */
void ttops_tt_node_blame(const ttops_tt_node *node, const ttops_error *err, ttops_device *device);
void ttops_tt_node_close(ttops_tt_node *node);

#endif
