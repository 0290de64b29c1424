/* Reads as much of a FlexBuffer as a template needs, without trusting it. */
#ifndef TTOPS_HAL_CORAL_MODEL_FLEXBUFFER_H
#define TTOPS_HAL_CORAL_MODEL_FLEXBUFFER_H

#include "base/error.h"
#include "hal/device/device.h"

/* False unless the root is a map that has a string under `key`, all within the buffer. */
TTOPS_MUST_CHECK bool ttops_flex_find_string(ttops_bytes buffer, const char *key, ttops_bytes *string);

#endif
