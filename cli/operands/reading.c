#include "cli/operands/operands.h"

#include <errno.h>
#include <unistd.h>

#include "cli/host/host.h"
#include "cli/output/output.h"

ttops_status cli_trace_operand(const cli_args *args, size_t index, const char **path, ttops_error *err)
{
    *path = cli_operand(args, index, CLI_MASTER);
    if (index < args->count || access(*path, F_OK) == 0 || errno != ENOENT)
        return TTOPS_OK;
    ttops_error_set(err, TTOPS_INPUT, "no trace is named, and the default '%s' does not exist", *path);
    ttops_error_hint(err, "usage: ttops %s %s", args->command->name, args->command->operands);
    return TTOPS_INPUT;
}

ttops_status cli_read_options(const cli_args *args, ttops_arena *arena, ttops_read_options *options, ttops_error *err)
{
    bool probes = ttops_text_order(args->values[OPT_MACHINE_INFO], "probe") == 0;

    *options = (ttops_read_options){.notices = &cli_notices};
    if (cli_has(args, OPT_SYSROOT) && !probes)
        return ttops_fail(err, TTOPS_USAGE, "--sysroot goes with --machine-info probe");
    if (!cli_has(args, OPT_MACHINE_INFO))
        return TTOPS_OK;

    ttops_json *machine = ttops_arena_alloc(arena, sizeof *machine);
    if (!machine)
        return ttops_fail_memory(err);
    options->default_machine = machine;
    if (probes)
        return cli_probe_machine(args, arena, machine, err);
    return ttops_machine_read(args->values[OPT_MACHINE_INFO], arena, machine, err);
}

ttops_status cli_read_corpus(const char *const *paths, size_t count, const ttops_read_options *options,
                             ttops_corpus *corpus, ttops_error *err)
{
    for (size_t i = 0; i < count; i++)
        if (ttops_corpus_add_file(corpus, paths[i], options, NULL, err) != TTOPS_OK)
            return err->status;
    return ttops_corpus_finish(corpus, err);
}
