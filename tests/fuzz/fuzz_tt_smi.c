/* tt-smi's snapshots: one reads alike from a file and from memory, and its machine_info is one that a trace may have.
 */
#include <math.h>

#include "hal/tenstorrent/host/host.h"
#include "tests/fuzz/fuzz.h"
#include "tracer/identity/identity.h"

static void check_device(const ttops_device *device)
{
    require(device->id[0] != '\0' && device->model[0] != '\0' && !device->overflowed);
    for (const ttops_reading *reading = device->readings; reading < device->readings + device->count; reading++) {
        require(isfinite(reading->number));
        require(reading->kind != TTOPS_READING_UNAVAILABLE || reading->text[0] != '\0');
    }
}

/* Null if there is none. */
static ttops_json machine_info_of(const ttops_survey *survey)
{
    ttops_tt_machine machine;
    ttops_json checked;
    ttops_misfit misfit;
    ttops_error err;
    int64_t cards = 0;

    for (size_t i = 0; i < survey->count; i++)
        check_device(&survey->devices[i]);
    if (ttops_tt_machine_of(survey, TTOPS_TT_FROM_SNAPSHOT, fuzz_arena(), &machine, &err) != TTOPS_OK) {
        require(err.status == TTOPS_DEVICE);
        return ttops_json_make_null();
    }
    require(ttops_machine_canonical(fuzz_arena(), &machine.info, &checked, &misfit));
    require(ttops_json_integer(ttops_json_get(&checked, "card_count"), &cards));
    require(cards >= 1 && (size_t)cards <= machine.chips && machine.chips == survey->count);
    return checked;
}

void fuzz(ttops_span input)
{
    ttops_survey *of_file = NULL;
    ttops_survey *of_text = NULL;
    ttops_error err;

    of_file = ttops_survey_new();
    of_text = ttops_survey_new();
    if (fuzz_accepted(ttops_tt_smi_read(fuzz_file(input), of_file, &err), &err)) {
        ttops_json first = machine_info_of(of_file);
        /* Only a file may be compressed, for one thing. */
        if (fuzz_accepted(ttops_tt_smi_parse("text", fuzz_text(input), of_text, &err), &err)) {
            ttops_json second = machine_info_of(of_text);
            require(ttops_json_equal(&first, &second));
        }
    }
    ttops_survey_free(of_file);
    ttops_survey_free(of_text);
}
