/* Touching a device from a child process.
 *
 * A read of a hung chip may never return, a mapping of one that was reset raises SIGBUS, and a vendor's library may
 * crash. None of that may hide the other devices. Only what the child writes to the survey comes back; its standard
 * output is discarded. */
#ifndef TTOPS_HAL_DEVICE_ISOLATE_H
#define TTOPS_HAL_DEVICE_ISOLATE_H

#include <sys/types.h>

#include "hal/device/survey.h"

typedef void ttops_isolated_fn(void *ctx);

typedef enum { TTOPS_ISOLATED_FINISHED, TTOPS_ISOLATED_TIMED_OUT, TTOPS_ISOLATED_CRASHED } ttops_isolated_end;

typedef struct {
    ttops_isolated_end end;
    int signal; /* of a crash; 0 if the child exited by itself */
    int limit_ms;
} ttops_isolated;

/* Fails only if no child can be started. */
ttops_status ttops_isolate(ttops_isolated_fn *work, void *ctx, int limit_ms, ttops_isolated *outcome, ttops_error *err);

/* The same in two steps, for children that run side by side. Each that was started must be finished. */
typedef struct {
    pid_t pid;
    double started;
} ttops_child;

ttops_status ttops_isolate_start(ttops_isolated_fn *work, void *ctx, ttops_child *child, ttops_error *err);
/* The limit counts from the start, so 0 ends the child now. */
ttops_isolated ttops_isolate_finish(ttops_child child, int limit_ms);

/* Records any end but a finished one as the device's trouble. `doing` reads as in "no answer while %s". */
void ttops_isolated_blame(const ttops_isolated *outcome, ttops_device *device, const char *doing);
/* The same as a remark, for work that concerns no one device. */
void ttops_isolated_remark(const ttops_isolated *outcome, ttops_survey *survey, const char *backend, const char *doing);

#endif
