/* Tenstorrent's architectures and boards. */
#ifndef TTOPS_HAL_TENSTORRENT_READINGS_BOARDS_H
#define TTOPS_HAL_TENSTORRENT_READINGS_BOARDS_H

#include "hal/tenstorrent/readings/telemetry.h"

enum { TTOPS_TT_PCI_VENDOR = 0x1e52 };

typedef struct {
    uint32_t upi; /* the product number within a board id */
    ttops_tt_arch arch;
    const char *series;     /* as tt-smi calls it */
    const char *sysfs_name; /* as the driver does, if that differs */
    /* Zero where no figure is published. */
    unsigned chips;
    unsigned chip_memory_gib;
    unsigned board_watts;
    bool has_remote_chip; /* one behind each chip on PCIe */
} ttops_tt_board;

/* Each gives NULL for a board that is not known. */
const ttops_tt_board *ttops_tt_board_of_upi(uint32_t upi);
const ttops_tt_board *ttops_tt_board_of_id(uint64_t board_id);
const ttops_tt_board *ttops_tt_board_named(const char *name); /* by either name */

const char *ttops_tt_arch_name(ttops_tt_arch arch);
TTOPS_MUST_CHECK bool ttops_tt_arch_of_pci_id(uint32_t device_id, ttops_tt_arch *arch);

#endif
