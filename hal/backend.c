#include "hal/backend.h"

#include "hal/coral/coral.h"
#include "hal/cpu/cpu.h"
#include "hal/intel/intel.h"
#include "hal/tenstorrent/tenstorrent.h"

const ttops_backend *const ttops_backends[] = {
    &ttops_backend_tenstorrent,
#ifdef TTOPS_WITH_INTEL
    &ttops_backend_intel,
#else
    &(const ttops_backend){.name = "intel", .lacks = "the Level Zero headers", .needs_real_host = true},
#endif
#ifdef TTOPS_WITH_CORAL
    &ttops_backend_coral,
#else
    &(const ttops_backend){.name = "coral", .lacks = "libusb", .needs_real_host = true},
#endif
    &(const ttops_backend){.name = "cpu", .engine = &ttops_engine_cpu},
    NULL,
};

const ttops_backend *ttops_backend_named(const char *name)
{
    const ttops_backend *const *backend = ttops_backends;

    while (*backend && strcmp((*backend)->name, name) != 0)
        backend++;
    return *backend;
}

const ttops_reading *ttops_device_headline(const ttops_device *device, ttops_headline headline)
{
    const ttops_backend *backend = ttops_backend_named(device->backend);

    return backend && backend->headlines[headline] ? ttops_device_find(device, backend->headlines[headline]) : NULL;
}

ttops_status ttops_probe(const ttops_probe_options *options, ttops_survey *survey, ttops_error *err)
{
    bool is_real_host = options->sysroot[strspn(options->sysroot, "/")] == '\0';

    for (const ttops_backend *const *backend = ttops_backends; *backend; backend++) {
        if ((*backend)->needs_real_host && !is_real_host)
            continue;
        if ((*backend)->lacks)
            ttops_survey_remark(survey, (*backend)->name, "not looked for: ttops was built without %s",
                                (*backend)->lacks);
        else if ((*backend)->probe && (*backend)->probe(options, survey, err) != TTOPS_OK)
            return err->status;
    }
    for (const ttops_device *device = survey->devices; device < survey->devices + survey->count; device++)
        if (device->overflowed)
            ttops_survey_remark(survey, device->backend, "only the first %d readings of %s are listed",
                                TTOPS_MAX_READINGS, device->id);
    return TTOPS_OK;
}
