/* Finding the chips on PCIe, from what the kernel knows without asking them. */
#ifndef TTOPS_HAL_TENSTORRENT_HOST_SCAN_H
#define TTOPS_HAL_TENSTORRENT_HOST_SCAN_H

#include "base/list.h"
#include "hal/device/survey.h"
#include "hal/tenstorrent/host/files.h"

enum { TTOPS_TT_NO_NODE = INT_MAX };

/* Where one chip shows. A container may be given only some of the nodes, and a stale node may have no chip. */
typedef struct {
    char address[32]; /* of its PCI function; empty if sysfs names none */
    int node;         /* the N that the driver gave it, or TTOPS_TT_NO_NODE */
    bool in_class;    /* /sys/class/tenstorrent/tenstorrent!N is there */
    bool in_dev;      /* /dev/tenstorrent/N is */
} ttops_tt_slot;

typedef TTOPS_LIST(ttops_tt_slot) ttops_tt_slots;

/* Fills an empty list, in order of node and then of address. The caller frees it, also after a failure.
 * A directory that is there but cannot be listed becomes a remark. */
ttops_status ttops_tt_scan(const char *sysroot, ttops_tt_slots *slots, ttops_survey *survey, ttops_error *err);

ttops_tt_path ttops_tt_class_folder(const char *sysroot, int node);
ttops_tt_path ttops_tt_pci_folder(const char *sysroot, const ttops_tt_slot *slot);

#endif
