/* The one table through which everything reaches a device. */
#ifndef TTOPS_HAL_BACKEND_H
#define TTOPS_HAL_BACKEND_H

#include "hal/device/engine.h"
#include "hal/device/listener.h"
#include "hal/device/survey.h"

typedef struct {
    const char *sysroot;      /* goes before /sys, /dev and /proc; "" for the real ones */
    bool active;              /* harmless messages may be sent to a device that nobody else has open */
    const char *fabric_image; /* the path of a Fabric Lite image, or NULL */
    int limit_ms;             /* for each visit to a device, beyond the waits that its protocols allow */
} ttops_probe_options;

/* The few things that one wants to know first of any device. */
typedef enum {
    TTOPS_HEADLINE_TEMPERATURE,
    TTOPS_HEADLINE_POWER,
    TTOPS_HEADLINE_CLOCK,
    TTOPS_HEADLINE_BUSY,
    TTOPS_HEADLINE_MEMORY,
    TTOPS_HEADLINE_LINK,
    TTOPS_HEADLINE_COUNT
} ttops_headline;

typedef struct {
    const char *name;
    /* Set if this build left the backend out, to what was missing. Its functions are then NULL. */
    const char *lacks;
    /* It goes through a library that cannot be pointed at a sysroot, so under one it is passed over. */
    bool needs_real_host;
    /* The names of the readings that answer; NULL where it has none. */
    const char *headlines[TTOPS_HEADLINE_COUNT];
    /* Optional. Appends what it finds, and changes no setting. Finding nothing is success, and so is finding a device
     * that is in trouble: that goes into its record. */
    ttops_status (*probe)(const ttops_probe_options *options, ttops_survey *survey, ttops_error *err);
    const ttops_engine_type *engine; /* optional; no other backend ever stands in for a missing one */
    /* Optional. Passes on the events of a device that `probe` found. */
    ttops_listen_fn *listen;
} ttops_backend;

extern const ttops_backend *const ttops_backends[]; /* ends with NULL */

const ttops_backend *ttops_backend_named(const char *name); /* or NULL */
/* NULL unless the device has a value for it. */
const ttops_reading *ttops_device_headline(const ttops_device *device, ttops_headline headline);

/* Asks each backend in turn. */
ttops_status ttops_probe(const ttops_probe_options *options, ttops_survey *survey, ttops_error *err);

#endif
