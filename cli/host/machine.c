#include "cli/host/host.h"

#include <stdio.h>

#include "hal/tenstorrent/host/host.h"
#include "hal/tenstorrent/tenstorrent.h"
#include "tracer/identity/identity.h"

/* 2x4, or any spelling of [2, 4]. */
static ttops_status parse_mesh(const char *typed, ttops_arena *arena, ttops_json *shape, ttops_error *err)
{
    size_t size = strlen(typed) + sizeof "[]";
    char *text = ttops_arena_alloc(arena, size);

    if (!text)
        return ttops_fail_memory(err);
    (void)snprintf(text, size, typed[0] == '[' || typed[0] == '(' ? "%s" : "[%s]", typed);
    for (char *cross = strpbrk(text, "xX"); cross; cross = strpbrk(cross, "xX"))
        *cross = ',';

    ttops_json list = ttops_json_make_string(text);
    if (ttops_integer_list(arena, &list, shape) && shape->size == 2 && ttops_mesh_size(shape) > 0)
        return TTOPS_OK;
    return ttops_fail(err, TTOPS_USAGE, "--mesh takes rows and columns such as 2x4, or 'full', not '%s'", typed);
}

/* The shape in which models usually ask for all of a host's chips. */
static ttops_status full_mesh(size_t chips, ttops_arena *arena, ttops_json *shape, ttops_error *err)
{
    char text[32];

    if (chips > 8 && chips != 32)
        return ttops_fail(err, TTOPS_USAGE, "%zu chips have no usual mesh; give --mesh its rows and columns", chips);
    (void)snprintf(text, sizeof text, "%dx%zu", chips == 32 ? 4 : 1, chips == 32 ? 8 : chips);
    return parse_mesh(text, arena, shape, err);
}

static ttops_status count_chips(const cli_args *args, ttops_survey *survey, ttops_arena *arena,
                                ttops_tt_machine *machine, ttops_error *err)
{
    const char *snapshot = args->values[OPT_FROM_TT_SMI];
    ttops_probe_options options;

    if (cli_probe_options(args, &options, err) != TTOPS_OK ||
        (snapshot && ttops_tt_smi_read(snapshot, survey, err) != TTOPS_OK))
        return err->status;
    if ((snapshot || ttops_tt_take_census(&options, survey, err) == TTOPS_OK) &&
        ttops_tt_machine_of(survey, snapshot ? TTOPS_TT_FROM_SNAPSHOT : TTOPS_TT_FROM_CENSUS, arena, machine, err) ==
            TTOPS_OK)
        return TTOPS_OK;
    ttops_error_prefix(err, "cannot work out machine_info");
    if (!snapshot)
        ttops_error_hint(err, "'ttops probe' shows what is here; 'ttops probe --machine-info --from-tt-smi FILE' gives "
                              "the machine_info of a tt-smi snapshot");
    return err->status;
}

ttops_status cli_probe_machine(const cli_args *args, ttops_arena *arena, ttops_json *machine, ttops_error *err)
{
    const char *mesh = args->values[OPT_MESH_SHAPE];
    bool is_full = mesh && strcmp(mesh, "full") == 0;
    ttops_json shape = ttops_json_make_null();
    ttops_survey *survey = NULL;
    ttops_tt_machine host = {0};

    if ((mesh && !is_full && parse_mesh(mesh, arena, &shape, err) != TTOPS_OK) ||
        ttops_survey_new(&survey, err) != TTOPS_OK)
        return err->status;

    ttops_status status = count_chips(args, survey, arena, &host, err);
    ttops_survey_free(survey);
    if (status != TTOPS_OK || (is_full && full_mesh(host.chips, arena, &shape, err) != TTOPS_OK))
        return err->status;
    *machine = mesh ? ttops_machine_on_mesh(arena, &host.info, &shape) : host.info;
    return ttops_arena_status(arena, err);
}

ttops_status cli_machine_of_tt_smi(const char *name, const char *snapshot, ttops_arena *arena, ttops_json *machine,
                                   ttops_error *err)
{
    ttops_survey *survey = NULL;
    ttops_tt_machine host = {0};
    ttops_status status = ttops_survey_new(&survey, err);

    if (status == TTOPS_OK)
        status = ttops_tt_smi_parse(name, snapshot, survey, err);
    if (status == TTOPS_OK)
        status = ttops_tt_machine_of(survey, TTOPS_TT_FROM_SNAPSHOT, arena, &host, err);
    *machine = host.info;
    ttops_survey_free(survey);
    return status;
}
