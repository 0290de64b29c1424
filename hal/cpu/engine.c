#include "hal/cpu/cpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/threads.h"
#include "hal/cpu/gemm.h"

typedef struct {
    const ttops_cpu_kernel *kernel;
    unsigned threads;
    char description[64];
} cpu_engine;

static ttops_status choose_kernel(const char *name, const ttops_cpu_kernel **chosen, ttops_error *err)
{
    static const ttops_cpu_kernel *const best_first[] = {&ttops_cpu_avx2, &ttops_cpu_portable};

    for (size_t i = 0; i < TTOPS_COUNT(best_first); i++) {
        const ttops_cpu_kernel *kernel = *chosen = best_first[i];
        if (name && strcmp(name, kernel->name) != 0)
            continue;
        if (kernel->multiply && (!kernel->is_usable || kernel->is_usable()))
            return TTOPS_OK;
        if (name)
            return ttops_fail(err, TTOPS_DEVICE, "this processor cannot run the %s kernel", name);
    }
    return ttops_fail(err, TTOPS_USAGE, "the CPU's kernels are avx2 and portable, not '%s'", name ? name : "");
}

static ttops_status open_cpu(const ttops_engine_options *options, void **out, ttops_error *err)
{
    cpu_engine engine = {.threads = options->threads > 0 ? options->threads : ttops_processors()};

    *out = NULL;
    if (engine.threads > TTOPS_MAX_THREADS)
        return ttops_fail(err, TTOPS_USAGE, "past the limit of %d threads", TTOPS_MAX_THREADS);
    if (choose_kernel(options->kernel, &engine.kernel, err) != TTOPS_OK)
        return err->status;
    (void)snprintf(engine.description, sizeof engine.description, "CPU, %s kernel, %u thread%s", engine.kernel->name,
                   engine.threads, ttops_plural(engine.threads));
    *out = malloc(sizeof engine);
    if (!*out)
        return ttops_fail_memory(err);
    memcpy(*out, &engine, sizeof engine);
    return TTOPS_OK;
}

static ttops_status plan_cpu(void *state, ttops_gemm_shape shape, ttops_gemm_plan *plan, ttops_error *err)
{
    const cpu_engine *engine = state;

    if (shape.k > TTOPS_GEMM_MAX_K)
        return ttops_fail(err, TTOPS_INPUT, "with K above %d, a sum may not fit 32 bits", TTOPS_GEMM_MAX_K);

    ttops_gemm_shape block = ttops_cpu_block(shape, engine->threads);
    *plan = (ttops_gemm_plan){.method = engine->kernel->name,
                              .tile = block,
                              .tiles = (uint64_t)((shape.k - 1) / block.k + 1) * ((shape.n - 1) / block.n + 1),
                              .padded_macs = (uint64_t)shape.m * shape.k * shape.n, /* edges are done as they are */
                              .input_limit = INT8_MAX,
                              .weight_limit = INT8_MAX};
    return TTOPS_OK;
}

static ttops_status start_cpu(void *state, const char **description, ttops_error *err)
{
    *description = ((const cpu_engine *)state)->description;
    return TTOPS_OK;
}

static ttops_status run_cpu(void *state, const ttops_gemm *gemm, ttops_error *err)
{
    const cpu_engine *engine = state;

    ttops_cpu_gemm(gemm, engine->kernel, engine->threads);
    return TTOPS_OK;
}

const ttops_engine_type ttops_engine_cpu = {
    .open = open_cpu, .plan = plan_cpu, .start = start_cpu, .run = run_cpu, .close = free};
