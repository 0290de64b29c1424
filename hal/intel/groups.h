/* What is read of a GPU, group by group. */
#ifndef TTOPS_HAL_INTEL_GROUPS_H
#define TTOPS_HAL_INTEL_GROUPS_H

#include "hal/intel/part.h"

typedef void ttops_ze_read_fn(ttops_ze_part *part);

/* These are given the GPU's own handle. */
ttops_ze_read_fn ttops_ze_read_pcie, ttops_ze_read_inventory, ttops_ze_read_condition, ttops_ze_read_processes,
    ttops_ze_read_ecc;

/* These are given each of the handles that their group lists. */
ttops_ze_read_fn ttops_ze_read_firmware, ttops_ze_read_diagnostics, ttops_ze_read_led, ttops_ze_read_temperature,
    ttops_ze_read_fan, ttops_ze_read_power, ttops_ze_read_psu, ttops_ze_read_standby, ttops_ze_read_clock,
    ttops_ze_read_engine, ttops_ze_read_memory, ttops_ze_read_errors, ttops_ze_read_fabric;

/* Fills the record of the GPU of that number. */
void ttops_ze_read_gpu(size_t index, ttops_device *device);
/* Figures for the whole GPU, from the readings of its parts. */
void ttops_ze_add_totals(ttops_device *device);

#endif
