/* A survey of devices, for people and for programs. */
#ifndef TTOPS_CLI_DEVICES_SURVEY_VIEW_H
#define TTOPS_CLI_DEVICES_SURVEY_VIEW_H

#include "base/buf.h"
#include "hal/device/device.h"

/* The members "devices" and "remarks". */
void cli_put_survey(ttops_buf *json, const ttops_survey *survey);
/* A line for each device, with problems and remarks beneath, and with `all` every reading. */
ttops_status cli_print_survey(const ttops_survey *survey, bool all, ttops_error *err);

#endif
