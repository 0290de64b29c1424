#include "cli/host/host.h"

#include <sys/stat.h>

#include "cli/args/args.h"
#include "hal/tenstorrent/host/host.h"

ttops_status cli_probe_options(const cli_args *args, ttops_probe_options *options, ttops_error *err)
{
    const char *sysroot = args->values[OPT_SYSROOT];
    double seconds = 10;
    struct stat status;

    if (cli_has(args, OPT_FROM_TT_SMI) && (sysroot || cli_has(args, OPT_ACTIVE)))
        return ttops_fail(err, TTOPS_USAGE, "--from-tt-smi looks at no host, so it does not go with --%s",
                          sysroot ? "sysroot" : "active");
    if (sysroot && (stat(sysroot, &status) != 0 || !S_ISDIR(status.st_mode)))
        return ttops_fail(err, TTOPS_INPUT, "--sysroot '%s' is not a directory", sysroot);
    if (cli_has(args, OPT_FABRIC_IMAGE) && !cli_has(args, OPT_ACTIVE))
        return ttops_fail(err, TTOPS_USAGE, "--fabric-image goes with --active");
    if (cli_seconds(args, OPT_TIMEOUT, &seconds, err) != TTOPS_OK)
        return err->status;
    *options = (ttops_probe_options){.sysroot = sysroot ? sysroot : "",
                                     .active = cli_has(args, OPT_ACTIVE),
                                     .fabric_image = args->values[OPT_FABRIC_IMAGE],
                                     .limit_ms = (int)(seconds * 1e3)};
    return TTOPS_OK;
}

ttops_status cli_survey(const cli_args *args, ttops_survey **survey, ttops_error *err)
{
    ttops_probe_options options;

    if (cli_probe_options(args, &options, err) != TTOPS_OK || ttops_survey_new(survey, err) != TTOPS_OK)
        return err->status;
    if (cli_has(args, OPT_FROM_TT_SMI))
        return ttops_tt_smi_read(args->values[OPT_FROM_TT_SMI], *survey, err);
    return ttops_probe(&options, *survey, err);
}
