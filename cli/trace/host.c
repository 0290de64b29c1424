/* Settles a run's machine_info. It is part of every hash, so a guess is worse than stopping. */
#include <signal.h>

#include "base/json/json.h"
#include "cli/host/host.h"
#include "cli/output/output.h"
#include "cli/trace/tracing.h"
#include "tracer/read/read.h"

#define WAIT_VARIABLE "TTOPS_TT_SMI_WAIT"

enum { DEFAULT_WAIT = 15, LONGEST_WAIT = 60 * 60 };

static ttops_status read_wait(int *milliseconds, ttops_error *err)
{
    const char *text = getenv(WAIT_VARIABLE);
    int64_t seconds = DEFAULT_WAIT;

    if (text && text[0] &&
        (!ttops_parse_integer(ttops_span_of(text), &seconds) || seconds < 1 || seconds > LONGEST_WAIT))
        return ttops_fail(err, TTOPS_USAGE, WAIT_VARIABLE " takes 1 to %d seconds, not '%s'", LONGEST_WAIT, text);
    *milliseconds = (int)seconds * 1000;
    return TTOPS_OK;
}

ttops_status cli_find_host(cli_tracing *trace, ttops_error *err)
{
    const char *given = trace->args->values[OPT_MACHINE_OF_RUN];

    trace->host = trace->run.machine;
    trace->is_probed = given ? strcmp(given, "probe") == 0 : trace->host.type != TTOPS_JSON_OBJECT;
    if (!trace->is_probed)
        return given ? ttops_machine_read(given, &trace->arena, &trace->host, err) : TTOPS_OK;
    if (!given && cli_has(trace->args, OPT_LOAD))
        ttops_notify(&cli_notices, TTOPS_NOTE, "%s does not say what hardware it ran on, so this host's is taken",
                     trace->folder.path);
    if (read_wait(&trace->tt_smi_limit_ms, err) != TTOPS_OK)
        return err->status;
    if (cli_probe_machine(trace->args, &trace->arena, &trace->host, err) == TTOPS_OK)
        return TTOPS_OK;
    if (err->status == TTOPS_DEVICE)
        ttops_error_hint(err, "give --machine-info FILE; 'ttops probe --machine-info' writes one on the host with the "
                              "devices, or anywhere with --from-tt-smi");
    return err->status;
}

/* A failure here means only that there is no second opinion. */
static ttops_status ask_tt_smi(cli_tracing *trace, ttops_json *machine, ttops_error *err)
{
    static const char *const argv[] = {"tt-smi", "-s", "--snapshot_no_tty", NULL};
    ttops_buf snapshot = {0};
    ttops_ending ending = {0};
    ttops_status status = ttops_process_ask(&(ttops_command){argv}, trace->tt_smi_limit_ms, &snapshot, &ending, err);

    if (ending.interruption)
        (void)raise(ending.interruption);
    if (status == TTOPS_OK && ending.timed_out)
        status = ttops_fail(err, TTOPS_DEVICE, "tt-smi gave no answer within %d s", trace->tt_smi_limit_ms / 1000);
    if (status == TTOPS_OK && ending.status != 0)
        status = ttops_fail(err, TTOPS_DEVICE, "tt-smi failed with status %d", ending.status);
    if (status == TTOPS_OK)
        status = cli_machine_of_tt_smi("tt-smi's output", ttops_buf_text(&snapshot), &trace->arena, machine, err);
    ttops_buf_free(&snapshot);
    return status;
}

/* Not device_count: upstream's depends on whether pyluwen is installed. */
static ttops_status compare_hardware(cli_tracing *trace, const ttops_json *theirs, ttops_error *err)
{
    ttops_json probed = ttops_platform_of(&trace->arena, &trace->host, TTOPS_RECIPE_CURRENT).hardware;
    ttops_json reported = ttops_platform_of(&trace->arena, theirs, TTOPS_RECIPE_CURRENT).hardware;
    ttops_buf both = {0};

    if (trace->arena.failed || ttops_json_equal(&probed, &reported))
        return ttops_arena_status(&trace->arena, err);
    ttops_json_write(&both, &probed, TTOPS_JSON_PYTHON);
    ttops_buf_add_text(&both, " and tt-smi ");
    ttops_json_write(&both, &reported, TTOPS_JSON_PYTHON);
    ttops_error_set(err, TTOPS_DEVICE, "the hardware is part of every hash, and the probe finds %s",
                    ttops_buf_text(&both));
    ttops_error_hint(err, "save the right one with 'ttops probe --machine-info > machine.json', or tt-smi's with "
                          "'tt-smi -s --snapshot_no_tty | ttops probe --machine-info --from-tt-smi - > machine.json'; "
                          "then use 'trace --load' with --machine-info machine.json");
    ttops_buf_free(&both);
    return TTOPS_DEVICE;
}

static ttops_status consult_tt_smi(cli_tracing *trace, ttops_error *err)
{
    ttops_json theirs;
    ttops_error trouble;

    if (ask_tt_smi(trace, &theirs, &trouble) != TTOPS_OK) {
        ttops_notify(&cli_notices, TTOPS_WARNING, "the probe's machine_info is used unchecked: %s", trouble.message);
        return TTOPS_OK;
    }
    const ttops_json *version = ttops_json_get(&theirs, "tt_smi");
    if (version)
        trace->host = ttops_json_with(&trace->arena, &trace->host, "tt_smi", *version);
    return compare_hardware(trace, &theirs, err);
}

ttops_status cli_confirm_host(cli_tracing *trace, ttops_error *err)
{
    const ttops_json *versions = &trace->run.versions;
    bool is_from_file = cli_has(trace->args, OPT_MACHINE_OF_RUN) && !trace->is_probed;

    if (trace->is_probed && ttops_is_on_path("tt-smi") && consult_tt_smi(trace, err) != TTOPS_OK)
        return err->status;
    for (size_t i = 0; i < ttops_json_count(versions); i++)
        if (!is_from_file || !ttops_json_get(&trace->host, versions->items[i].key))
            trace->host = ttops_json_with(&trace->arena, &trace->host, versions->items[i].key, versions->items[i]);
    trace->run.machine = trace->host;
    return ttops_arena_status(&trace->arena, err);
}
