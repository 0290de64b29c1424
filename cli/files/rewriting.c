#include "cli/files/rewriting.h"

#include "base/io/io.h"
#include "cli/args/args.h"
#include "cli/operands/operands.h"
#include "cli/output/output.h"

ttops_status cli_begin_rewriting(const cli_args *args, ttops_lock *lock, ttops_error *err)
{
    const char *path = args->values[OPT_OUTPUT];

    if (!path || path[0] == '\0') {
        ttops_error_set(err, TTOPS_USAGE, "%s needs -o OUT", args->command->name);
        ttops_error_hint(err, "OUT may be a file that is read, or - for standard output");
        return TTOPS_USAGE;
    }
    if (cli_check_destination(args, path, CLI_FILE_TRACE, NULL, err) != TTOPS_OK)
        return err->status;
    for (size_t i = 0; i < args->count && !ttops_output_is_stream(path); i++)
        if (ttops_is_same_file(args->operands[i], path))
            return ttops_lock_file(path, &cli_notices, lock, err);
    return TTOPS_OK;
}
