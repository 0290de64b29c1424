#include "cli/print.h"
#include "cli/probing.h"
#include "cli/survey_view.h"

static ttops_status run_probe(const cli_args *args, ttops_error *err)
{
    ttops_survey *survey = NULL;
    ttops_buf json = {0};
    ttops_status status = cli_survey(args, &survey, err);

    if (status == TTOPS_OK) {
        ttops_buf_add_char(&json, '{');
        cli_put_survey(&json, survey);
        ttops_buf_add_char(&json, '}');
        cli_print_json(&json);
    }
    ttops_survey_free(survey);
    return status;
}

const cli_command cli_probe = {
    .name = "probe",
    .operands = "",
    .summary = "List the accelerators on this host, and how they are doing",
    .details = "It changes no setting. Without --active it only reads.",
    .example = "ttops probe --json",
    .options = {OPT_SYSROOT, OPT_ACTIVE, OPT_FABRIC_IMAGE, OPT_TIMEOUT},
    .run = run_probe,
};
