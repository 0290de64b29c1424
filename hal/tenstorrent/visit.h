/* What takes more than sysfs: the chip's own memory, its firmware, and the chips behind it. */
#ifndef TTOPS_HAL_TENSTORRENT_VISIT_H
#define TTOPS_HAL_TENSTORRENT_VISIT_H

#include "hal/device/device.h"
#include "hal/tenstorrent/chip/chip.h"
#include "hal/tenstorrent/readings/readings.h"

/* Both write nothing to a chip without options->active. A chip's trouble goes into its record. */

/* Fills the gaps in each record. Before it touches a chip, it refuses an options->fabric_image that will not do. */
ttops_status ttops_tt_visit(const ttops_tt_local *chips, size_t count, const ttops_probe_options *options,
                            ttops_survey *survey, ttops_error *err);
/* After that: appends the chips that are not on PCIe, which have the identity "reached_through". */
ttops_status ttops_tt_visit_remote(const ttops_tt_local *chips, size_t count, const ttops_probe_options *options,
                                   ttops_survey *survey, ttops_error *err);

#endif
