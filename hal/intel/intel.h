/* Intel GPUs, through Level Zero Sysman. */
#ifndef TTOPS_HAL_INTEL_INTEL_H
#define TTOPS_HAL_INTEL_INTEL_H

#include "hal/device/device.h"

extern const ttops_backend ttops_backend_intel;

#endif
