/* Intel GPUs, through Level Zero Sysman. */
#ifndef TTOPS_HAL_INTEL_PROBE_H
#define TTOPS_HAL_INTEL_PROBE_H

#include "hal/backend.h"

extern const ttops_backend ttops_backend_intel;

#endif
