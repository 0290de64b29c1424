#include "hal/survey.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

ttops_status ttops_survey_new(ttops_survey **out, ttops_error *err)
{
    void *memory = mmap(NULL, sizeof **out, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    *out = memory == MAP_FAILED ? NULL : memory;
    return *out ? TTOPS_OK : ttops_fail_memory(err);
}

ttops_device *ttops_survey_add(ttops_survey *survey, const char *backend, const char *id)
{
    if (survey->count == TTOPS_MAX_DEVICES) {
        ttops_survey_remark(survey, backend, "only the first %d devices are listed", TTOPS_MAX_DEVICES);
        return NULL;
    }

    ttops_device *device = &survey->devices[survey->count];
    (void)snprintf(device->backend, sizeof device->backend, "%s", backend);
    (void)snprintf(device->id, sizeof device->id, "%s", id);
    survey->count++;
    return device;
}

void ttops_survey_remark(ttops_survey *survey, const char *backend, const char *format, ...)
{
    ttops_remark remark = {0};
    va_list arguments;

    (void)snprintf(remark.backend, sizeof remark.backend, "%s", backend);
    va_start(arguments, format);
    (void)vsnprintf(remark.text, sizeof remark.text, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < survey->remark_count; i++)
        if (memcmp(&survey->remarks[i], &remark, sizeof remark) == 0)
            return;
    if (survey->remark_count < TTOPS_MAX_REMARKS)
        survey->remarks[survey->remark_count++] = remark;
}

void ttops_survey_free(ttops_survey *survey)
{
    if (survey)
        (void)munmap(survey, sizeof *survey);
}
