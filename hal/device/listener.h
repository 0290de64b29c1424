/* A child process that waits for one device's events, so that none is missed between two samples. */
#ifndef TTOPS_HAL_DEVICE_LISTENER_H
#define TTOPS_HAL_DEVICE_LISTENER_H

#include <time.h>

#include "hal/device/isolate.h"

/* The child's side. */
typedef struct ttops_relay ttops_relay;

/* Calls ttops_relay_ready() once no event can be missed, and then ttops_relay_event() for each. It returns only if it
 * cannot go on, and gives the reason. */
typedef const char *ttops_listen_fn(const ttops_device *device, const ttops_relay *relay);

void ttops_relay_ready(const ttops_relay *relay);
void ttops_relay_event(const ttops_relay *relay, const char *name);

/* The parent's side. */
typedef struct {
    char backend[16];
    char id[48];
    char name[48];
    char detail[320]; /* may be empty */
    struct timespec time;
} ttops_event;

typedef struct {
    char backend[16];
    char id[48];
    char problem[96]; /* why it does not run */
    bool is_running;
    bool was_ready;
    ttops_child child;
    int pipe_end;
} ttops_listener;

/* An event of that device that happens now. */
ttops_event ttops_event_now(const char *backend, const char *id, const char *name);

/* Returns when the child is ready or has given up, or after the limit. Fails only if no child can be started. */
ttops_status ttops_listener_start(ttops_listener *listener, ttops_listen_fn *listen, const ttops_device *device,
                                  int limit_ms, ttops_error *err);
/* Takes the oldest event, if there is one. Never waits. */
bool ttops_listener_next(ttops_listener *listener, ttops_event *event);
void ttops_listener_stop(ttops_listener *listener);

#endif
