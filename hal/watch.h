/* Probing again and again, with what happened in between. Start from {.options = ...}, and do not move it. */
#ifndef TTOPS_HAL_WATCH_H
#define TTOPS_HAL_WATCH_H

#include "base/list.h"
#include "hal/backend.h"

typedef struct {
    const ttops_probe_options *options;
    ttops_survey *survey; /* the latest sample */
    struct timespec time; /* when it was complete */
    /* Since the sample before, oldest first: what devices reported, and which came, went or changed state. */
    TTOPS_LIST(ttops_event) events;
    TTOPS_LIST(ttops_listener) listeners;
    ttops_last_act last_act;
} ttops_watch;

ttops_status ttops_watch_sample(ttops_watch *watch, ttops_error *err);
void ttops_watch_free(ttops_watch *watch);

#endif
