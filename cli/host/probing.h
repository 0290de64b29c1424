/* Probing as the options ask for it. */
#ifndef TTOPS_CLI_HOST_PROBING_H
#define TTOPS_CLI_HOST_PROBING_H

#include "cli/args/command.h"
#include "hal/backend.h"

ttops_status cli_probe_options(const cli_args *args, ttops_probe_options *options, ttops_error *err);
/* The caller frees *survey, also after a failure. */
ttops_status cli_survey(const cli_args *args, ttops_survey **survey, ttops_error *err);

#endif
