#include "base/json/json.h"
#include "cli/devices/survey_view.h"
#include "cli/devices/watching.h"
#include "cli/host/host.h"
#include "cli/output/output.h"

static ttops_status check_options(const cli_args *args, ttops_error *err)
{
    static const struct rule {
        cli_option_id option;
        enum { NEEDS, EXCLUDES } relation;
        cli_option_id other;
    } rules[] = {
        {OPT_INTERVAL, NEEDS, OPT_WATCH},
        {OPT_SAMPLES, NEEDS, OPT_WATCH},
        {OPT_MESH_SHAPE, NEEDS, OPT_MACHINE_INFO_ONLY},
        {OPT_MACHINE_INFO_ONLY, EXCLUDES, OPT_WATCH},
        {OPT_MACHINE_INFO_ONLY, EXCLUDES, OPT_ALL},
        {OPT_MACHINE_INFO_ONLY, EXCLUDES, OPT_ACTIVE},
        {OPT_FROM_TT_SMI, EXCLUDES, OPT_WATCH},
        {OPT_FROM_TT_SMI, EXCLUDES, OPT_TIMEOUT},
    };

    for (const struct rule *rule = rules; rule < rules + TTOPS_COUNT(rules); rule++)
        if (cli_has(args, rule->option) && cli_has(args, rule->other) == (rule->relation == EXCLUDES))
            return ttops_fail(err, TTOPS_USAGE, "--%s %s with --%s", cli_options[rule->option].name,
                              rule->relation == NEEDS ? "goes" : "does not go", cli_options[rule->other].name);
    return TTOPS_OK;
}

static ttops_status print_machine(const cli_args *args, ttops_error *err)
{
    ttops_arena arena = {0};
    ttops_buf json = {0};
    ttops_json machine;
    ttops_status status = cli_probe_machine(args, &arena, &machine, err);

    if (status == TTOPS_OK) {
        ttops_json_write(&json, &machine, TTOPS_JSON_COMPACT);
        cli_print_json(&json);
    }
    ttops_arena_free(&arena);
    return status;
}

static ttops_status print_devices(const cli_args *args, ttops_error *err)
{
    ttops_survey *survey = NULL;
    ttops_buf json = {0};
    ttops_status status = cli_survey(args, &survey, err);

    if (status == TTOPS_OK && cli_has(args, OPT_JSON)) {
        ttops_buf_add_char(&json, '{');
        cli_put_survey(&json, survey);
        ttops_buf_add_char(&json, '}');
        cli_print_json(&json);
    } else if (status == TTOPS_OK) {
        status = cli_print_survey(survey, cli_has(args, OPT_ALL), err);
    }
    ttops_survey_free(survey);
    return status;
}

static ttops_status run_probe(const cli_args *args, ttops_error *err)
{
    if (check_options(args, err) != TTOPS_OK)
        return err->status;
    if (cli_has(args, OPT_MACHINE_INFO_ONLY))
        return print_machine(args, err);
    return cli_has(args, OPT_WATCH) ? cli_watch(args, err) : print_devices(args, err);
}

const cli_command cli_probe = {
    .name = "probe",
    .operands = "",
    .summary = "List the accelerators on this host, and how they are doing",
    .details =
        "It looks for Tenstorrent cards, Intel GPUs and Coral USB Accelerators; under --sysroot, only for the first. "
        "It changes no setting, and without --active it only reads. A device in trouble is listed with its "
        "problem, and the exit status is still 0.",
    .example = "ttops probe --watch --interval 5",
    .options = {OPT_ALL, OPT_WATCH, OPT_INTERVAL, OPT_SAMPLES, OPT_MACHINE_INFO_ONLY, OPT_MESH_SHAPE, OPT_FROM_TT_SMI,
                OPT_SYSROOT, OPT_ACTIVE, OPT_FABRIC_IMAGE, OPT_TIMEOUT},
    .run = run_probe,
};
