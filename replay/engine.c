#include "replay/engine.h"

#include "base/buf.h"
#include "hal/backend.h"

static ttops_status fail_unknown(const char *name, ttops_error *err)
{
    ttops_buf names = {0};

    for (const ttops_backend *const *backend = ttops_backends; *backend; backend++)
        if ((*backend)->engine)
            ttops_buf_printf(&names, "%s%s", names.size > 0 ? " or " : "", (*backend)->name);
    ttops_error_set(err, TTOPS_USAGE, "there is no backend '%s' that runs GEMMs", name);
    ttops_error_hint(err, "--backend takes %s", ttops_buf_text(&names));
    ttops_buf_free(&names);
    return TTOPS_USAGE;
}

ttops_status ttops_engine_open(const char *backend, const ttops_engine_options *options, ttops_engine *engine,
                               ttops_error *err)
{
    const ttops_backend *const *found = ttops_backends;

    while (*found && strcmp((*found)->name, backend) != 0)
        found++;
    if (*found && (*found)->lacks) {
        ttops_error_set(err, TTOPS_DEVICE, "the %s backend is left out: ttops was built without %s", backend,
                        (*found)->lacks);
        ttops_error_hint(err, "install that, and build ttops again");
        return TTOPS_DEVICE;
    }
    if (!*found || !(*found)->engine)
        return fail_unknown(backend, err);
    *engine = (ttops_engine){.backend = (*found)->name, .type = (*found)->engine};
    return engine->type->open(options, &engine->state, err);
}

ttops_status ttops_engine_start(ttops_engine *engine, ttops_error *err)
{
    return engine->type->start(engine->state, &engine->description, err);
}

void ttops_engine_close(ttops_engine *engine)
{
    if (engine->type)
        engine->type->close(engine->state);
    *engine = (ttops_engine){0};
}
