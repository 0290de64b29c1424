/* The backends of this build. */
#ifndef TTOPS_HAL_BACKEND_H
#define TTOPS_HAL_BACKEND_H

#include "hal/device/device.h"

extern const ttops_backend *const ttops_backends[]; /* ends with NULL */

const ttops_backend *ttops_backend_named(const char *name); /* or NULL */
/* NULL unless the device has a value for it. */
const ttops_reading *ttops_device_headline(const ttops_device *device, ttops_headline headline);

/* Asks each backend in turn. */
ttops_status ttops_probe(const ttops_probe_options *options, ttops_survey *survey, ttops_error *err);

#endif
