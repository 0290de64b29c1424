/* GEMMs on a Coral USB Accelerator, through libusb alone. See docs/coral.md. */
#ifndef TTOPS_HAL_CORAL_ENGINE_H
#define TTOPS_HAL_CORAL_ENGINE_H

#include "hal/device/device.h"

extern const ttops_engine_type ttops_engine_coral;

#endif
