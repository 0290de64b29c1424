/* A survey of devices, for people and for programs. */
#ifndef TTOPS_CLI_DEVICES_SURVEY_VIEW_H
#define TTOPS_CLI_DEVICES_SURVEY_VIEW_H

#include "base/json/json.h"
#include "hal/device/device.h"

/* The members "devices" and "remarks". */
void cli_add_survey(ttops_json_writer *json, const ttops_survey *survey);
/* A line for each device, with problems and remarks beneath, and with `all` every reading. */
void cli_print_survey(const ttops_survey *survey, bool all);

#endif
