#include "cli/operands/operands.h"

#include "base/io/io.h"
#include "cli/args/args.h"

const char *cli_take_destination(const cli_args *args, size_t *index, const char *otherwise)
{
    return cli_has(args, OPT_OUT) ? args->values[OPT_OUT] : cli_operand(args, (*index)++, otherwise);
}

ttops_status cli_fail_destination(const cli_args *args, const char *path, const char *what, ttops_error *err)
{
    ttops_error_set(err, TTOPS_USAGE, "'%s' stands where the file to write belongs, but it is %s", path, what);
    ttops_error_hint(err, "see 'ttops %s --help'", args->command->name);
    return TTOPS_USAGE;
}

static bool is_named_by(const cli_args *args, cli_option_id option, const char *path)
{
    return cli_has(args, option) &&
           (strcmp(args->values[option], path) == 0 || ttops_is_same_file(args->values[option], path));
}

static ttops_status check_content(const cli_args *args, const char *path, cli_file_kind kind, cli_file_content *found,
                                  ttops_error *err)
{
    if (cli_identify_file(path, found, err) != TTOPS_OK) {
        ttops_error_hint(err, "a file is replaced only if it can be seen to hold %s", cli_file_kind_name(kind));
        return err->status;
    }
    if (found->kind == kind || found->kind == CLI_FILE_BLANK)
        return TTOPS_OK;
    ttops_error_set(err, TTOPS_USAGE, "'%s' holds %s, and would be replaced by %s", path,
                    cli_file_kind_name(found->kind), cli_file_kind_name(kind));
    ttops_error_hint(err, "name another file to write, or remove this one first; see 'ttops %s --help'",
                     args->command->name);
    return TTOPS_USAGE;
}

ttops_status cli_check_destination(const cli_args *args, const char *path, cli_file_kind kind,
                                   cli_file_content *earlier, ttops_error *err)
{
    cli_file_content found = {.kind = CLI_FILE_BLANK};
    ttops_status status = TTOPS_OK;
    uint64_t size = 0;

    if (path && !ttops_output_is_stream(path)) {
        if (is_named_by(args, OPT_EXPECTED, path) || is_named_by(args, OPT_MANIFEST, path))
            status = cli_fail_destination(args, path, "an input", err);
        else if (ttops_input_size(path, &size) && size > 0)
            status = check_content(args, path, kind, &found, err);
    }
    if (earlier)
        *earlier = found;
    return status;
}
