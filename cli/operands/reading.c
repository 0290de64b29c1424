#include <errno.h>
#include <unistd.h>

#include "cli/host/host.h"
#include "cli/operands/operands.h"
#include "cli/output/output.h"

static struct {
    const char *machine_info;
    cli_host host;
} given;

const cli_option cli_machine_options[] = {
    {"machine-info", "FILE|probe",
     "the machine_info for executions that have none: an object in a file, or this host's",
     CLI_TEXT(&given.machine_info)},
    {"sysroot", "DIR", "look for /sys, /dev and /proc in this directory", CLI_TEXT(&given.host.sysroot)},
    {0},
};

ttops_status cli_trace_operand(const cli_args *args, size_t index, const char **path, ttops_error *err)
{
    *path = cli_operand(args, index, CLI_MASTER);
    if (index < args->count || access(*path, F_OK) == 0 || errno != ENOENT)
        return TTOPS_OK;
    ttops_error_set(err, TTOPS_INPUT, "no trace is named, and the default '%s' does not exist", *path);
    return cli_refer_to_usage(args, err);
}

ttops_status cli_read_options(const cli_args *args, ttops_read_options *options, ttops_error *err)
{
    bool probes = ttops_text_order(given.machine_info, "probe") == 0;

    *options = (ttops_read_options){.notices = &cli_notices};
    if (given.host.sysroot && !probes)
        return ttops_fail(err, TTOPS_USAGE, "--sysroot goes with --machine-info probe");
    if (!given.machine_info)
        return TTOPS_OK;

    ttops_json *machine = ttops_arena_alloc(args->arena, sizeof *machine);
    options->default_machine = machine;
    if (probes)
        return cli_probe_machine(&given.host, args->arena, machine, err);
    return ttops_machine_read(given.machine_info, args->arena, machine, err);
}

ttops_status cli_read_corpus(const char *const *paths, size_t count, const ttops_read_options *options,
                             ttops_corpus *corpus, ttops_error *err)
{
    const ttops_read_options plain = {.notices = &cli_notices};

    for (size_t i = 0; i < count; i++)
        if (ttops_corpus_add_file(corpus, paths[i], options ? options : &plain, NULL, err) != TTOPS_OK)
            return err->status;
    return ttops_corpus_finish(corpus, err);
}
