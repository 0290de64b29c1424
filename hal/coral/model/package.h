/* Unwraps what edgetpu_compiler writes: a TFLite model whose one operator has, in a FlexBuffer, a DWN1 package. */
#ifndef TTOPS_HAL_CORAL_MODEL_PACKAGE_H
#define TTOPS_HAL_CORAL_MODEL_PACKAGE_H

#include "base/error.h"
#include "hal/coral/model/model.h"

/* The two executables of a model whose weights stay on the chip. */
typedef struct {
    ttops_fb_table caching, execution;
} ttops_coral_package;

/* Once *damaged is set, neither the result nor the reason for a refusal is to be believed. */
ttops_status ttops_coral_package_open(ttops_bytes file, bool *damaged, ttops_coral_package *package, ttops_error *err);

#endif
