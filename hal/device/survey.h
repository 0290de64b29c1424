/* The devices that one probe found. It lies in shared memory, so what a child process adds to it is kept. */
#ifndef TTOPS_HAL_DEVICE_SURVEY_H
#define TTOPS_HAL_DEVICE_SURVEY_H

#include "hal/device/device.h"

enum { TTOPS_MAX_DEVICES = 256, TTOPS_MAX_REMARKS = 32 };

/* What a backend has to say that concerns no one device, such as why it could not look. */
typedef struct {
    char backend[16];
    char text[256];
} ttops_remark;

typedef struct {
    size_t count, remark_count;
    ttops_remark remarks[TTOPS_MAX_REMARKS];
    ttops_device devices[TTOPS_MAX_DEVICES]; /* only the pages that are used take memory */
} ttops_survey;

ttops_status ttops_survey_new(ttops_survey **out, ttops_error *err);
/* A listed device with no readings. NULL, and a remark, when the survey is full. */
ttops_device *ttops_survey_add(ttops_survey *survey, const char *backend, const char *id);
const ttops_device *ttops_survey_find(const ttops_survey *survey, const char *backend, const char *id); /* or NULL */
/* A remark that is there already is not added again. */
void ttops_survey_remark(ttops_survey *survey, const char *backend, const char *format, ...) TTOPS_PRINTF(3, 4);
void ttops_survey_free(ttops_survey *survey); /* accepts NULL */

#endif
