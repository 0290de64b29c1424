#include "hal/backend.h"

#include "hal/cpu/engine.h"
#include "hal/tenstorrent/backend.h"

const ttops_backend *const ttops_backends[] = {
    &ttops_backend_tenstorrent,
    &(const ttops_backend){.name = "cpu", .engine = &ttops_engine_cpu},
    NULL,
};

ttops_status ttops_probe(const ttops_probe_options *options, ttops_survey *survey, ttops_error *err)
{
    for (const ttops_backend *const *backend = ttops_backends; *backend; backend++) {
        if ((*backend)->lacks)
            ttops_survey_remark(survey, (*backend)->name, "not looked for: ttops was built without %s",
                                (*backend)->lacks);
        else if ((*backend)->probe && (*backend)->probe(options, survey, err) != TTOPS_OK)
            return err->status;
    }
    return TTOPS_OK;
}
