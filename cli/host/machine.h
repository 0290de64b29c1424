/* This host's machine_info. */
#ifndef TTOPS_CLI_HOST_MACHINE_H
#define TTOPS_CLI_HOST_MACHINE_H

#include "base/json/value.h"
#include "cli/args/command.h"

/* What upstream's tracer would record here, going by --sysroot, --from-tt-smi and --mesh where the command takes them.
 * With no Tenstorrent device it fails with TTOPS_DEVICE. */
ttops_status cli_probe_machine(const cli_args *args, ttops_arena *arena, ttops_json *machine, ttops_error *err);
/* The same from the text that `tt-smi -s` prints. Messages call it `name`. */
ttops_status cli_machine_of_tt_smi(const char *name, const char *snapshot, ttops_arena *arena, ttops_json *machine,
                                   ttops_error *err);

#endif
