/* The one table through which everything reaches a device. */
#ifndef TTOPS_HAL_BACKEND_H
#define TTOPS_HAL_BACKEND_H

#include "hal/engine.h"
#include "hal/survey.h"

typedef struct {
    const char *sysroot;      /* goes before /sys, /dev and /proc; "" for the real ones */
    bool active;              /* harmless messages may be sent to a device that nobody else has open */
    const char *fabric_image; /* the path of a Fabric Lite image, or NULL */
    int limit_ms;             /* for each visit to a device, beyond the waits that its protocols allow */
} ttops_probe_options;

typedef struct {
    const char *name;
    /* Set if this build left the backend out, to what was missing. The other members are then NULL. */
    const char *lacks;
    /* Optional. Appends what it finds, and changes no setting. Finding nothing is success, and so is finding a device
     * that is in trouble: that goes into its record. */
    ttops_status (*probe)(const ttops_probe_options *options, ttops_survey *survey, ttops_error *err);
    const ttops_engine_type *engine; /* optional; no other backend ever stands in for a missing one */
} ttops_backend;

extern const ttops_backend *const ttops_backends[]; /* ends with NULL */

/* Asks each backend in turn. */
ttops_status ttops_probe(const ttops_probe_options *options, ttops_survey *survey, ttops_error *err);

#endif
