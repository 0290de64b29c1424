/* This host's hardware, as the options ask for it. */
#ifndef TTOPS_CLI_HOST_HOST_H
#define TTOPS_CLI_HOST_HOST_H

#include "base/json/json.h"
#include "cli/args/args.h"
#include "hal/backend.h"

/*
 * This host's machine_info.
 */

/* What upstream's tracer would record here, going by --sysroot, --from-tt-smi and --mesh where the command takes them.
 * With no Tenstorrent device it fails with TTOPS_DEVICE. */
ttops_status cli_probe_machine(const cli_args *args, ttops_arena *arena, ttops_json *machine, ttops_error *err);
/* The same from the text that `tt-smi -s` prints. Messages call it `name`. */
ttops_status cli_machine_of_tt_smi(const char *name, const char *snapshot, ttops_arena *arena, ttops_json *machine,
                                   ttops_error *err);

/*
 * Probing as the options ask for it.
 */

ttops_status cli_probe_options(const cli_args *args, ttops_probe_options *options, ttops_error *err);
/* The caller frees *survey, also after a failure. */
ttops_status cli_survey(const cli_args *args, ttops_survey **survey, ttops_error *err);

#endif
