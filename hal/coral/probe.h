/* Coral USB Accelerators. */
#ifndef TTOPS_HAL_CORAL_PROBE_H
#define TTOPS_HAL_CORAL_PROBE_H

#include "hal/backend.h"

extern const ttops_backend ttops_backend_coral;

#endif
