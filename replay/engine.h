/* A backend's engine, found by name. */
#ifndef TTOPS_REPLAY_ENGINE_H
#define TTOPS_REPLAY_ENGINE_H

#include "hal/device/device.h"

/* The backend that the others are checked against. */
#define TTOPS_REFERENCE_BACKEND "cpu"

/* Start from {0}, and close it whatever the outcome. */
typedef struct {
    const char *backend;
    const ttops_engine_type *type;
    void *state;
    const char *description; /* once it has started */
} ttops_engine;

ttops_status ttops_engine_open(const char *backend, const ttops_engine_options *options, ttops_engine *engine,
                               ttops_error *err);
ttops_status ttops_engine_start(ttops_engine *engine, ttops_error *err);
void ttops_engine_close(ttops_engine *engine);

#endif
