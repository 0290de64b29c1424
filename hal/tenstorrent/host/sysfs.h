/* What the driver and the PCI core publish of one chip. Reading it opens no device and wakes none. */
#ifndef TTOPS_HAL_TENSTORRENT_HOST_SYSFS_H
#define TTOPS_HAL_TENSTORRENT_HOST_SYSFS_H

#include "hal/backend.h"
#include "hal/tenstorrent/host/scan.h"

typedef enum { TTOPS_TT_EVERYTHING, TTOPS_TT_ONLY_BOARD /* and firmware bundle */ } ttops_tt_extent;

/* The chip's trouble goes into its record. Fails only if no process can be started. */
ttops_status ttops_tt_read_sysfs(const ttops_tt_slot *slot, ttops_tt_extent extent, const ttops_probe_options *options,
                                 ttops_device *device, ttops_error *err);

#endif
