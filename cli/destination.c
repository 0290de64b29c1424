#include "cli/destination.h"

#include <sys/stat.h>

#include "base/output.h"
#include "base/text.h"
#include "cli/commands.h"

const char *cli_take_destination(const cli_args *args, size_t *index, const char *otherwise)
{
    return cli_has(args, OPT_OUT) ? args->values[OPT_OUT] : cli_operand(args, (*index)++, otherwise);
}

static bool is_same_file(const char *left, const char *right)
{
    struct stat first;
    struct stat second;

    return right && stat(left, &first) == 0 && stat(right, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

ttops_status cli_fail_destination(const cli_args *args, const char *path, const char *what, ttops_error *err)
{
    ttops_error_set(err, TTOPS_USAGE, "'%s' stands where the file to write belongs, but it is %s", path, what);
    ttops_error_hint(err, "see 'ttops %s --help'", args->command->name);
    return TTOPS_USAGE;
}

ttops_status cli_check_destination(const cli_args *args, const char *path, const char *const *inputs, size_t count,
                                   ttops_error *err)
{
    static const cli_option_id read[] = {OPT_EXPECTED, OPT_FIRMWARE, OPT_MACHINE_INFO, OPT_MANIFEST, OPT_TEMPLATE};
    bool is_input = false;

    if (!path || ttops_output_is_standard(path))
        return TTOPS_OK;
    if (ttops_ends_with(path, ".yaml") || ttops_ends_with(path, ".yml"))
        return cli_fail_destination(args, path, "a manifest", err);
    for (size_t i = 0; i < TTOPS_COUNT(read); i++)
        is_input |= is_same_file(path, args->values[read[i]]);
    for (size_t i = 0; i < count; i++)
        is_input |= is_same_file(path, inputs[i]);
    return is_input ? cli_fail_destination(args, path, "an input", err) : TTOPS_OK;
}
