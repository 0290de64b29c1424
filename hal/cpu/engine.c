/* An exact int8 GEMM, in blocks that fit the caches and that threads take in turn. */
#include "hal/cpu/cpu.h"

#include <stdatomic.h>

#include "base/text.h"
#include "base/threads.h"
#include "hal/cpu/kernel.h"

enum {
    BLOCK_K = 3072,            /* the widened rows of x take 18 kB of the first-level cache */
    BLOCK_WEIGHTS = 192 << 10, /* bytes, which stay in the second-level cache while rows of x pass */
    BLOCK_M = 96 * TTOPS_CPU_ROWS,
    FEWEST_COLUMNS = 16,     /* with fewer, widening x would take as long as multiplying it */
    BLOCKS_A_THREAD = 4,     /* so that one that starts late holds nobody up */
    MACS_A_THREAD = 2 << 20, /* about what starting one costs */
};

typedef struct {
    ttops_cpu_kernel kernel;
    unsigned threads;
    char description[64];
} cpu_engine;

typedef struct {
    size_t first, end;
} range;

typedef struct {
    const ttops_gemm *gemm;
    const ttops_cpu_kernel *kernel;
    ttops_gemm_shape block;
    size_t row_blocks, blocks;
    atomic_size_t next;
} job;

static size_t smaller(size_t left, size_t right)
{
    return left < right ? left : right;
}

static size_t pieces(size_t size, size_t piece)
{
    return (size + piece - 1) / piece;
}

static range range_at(size_t first, size_t size, size_t limit)
{
    return (range){first, smaller(first + size, limit)};
}

/* The block of the output that a thread takes, and how much of k it goes through at a time. */
static ttops_gemm_shape block_of(ttops_gemm_shape shape, unsigned threads)
{
    size_t k = pieces(pieces(shape.k, pieces(shape.k, BLOCK_K)), TTOPS_CPU_STEP) * TTOPS_CPU_STEP;
    size_t shared = pieces(shape.n, pieces((size_t)threads * BLOCKS_A_THREAD, pieces(shape.m, BLOCK_M)));
    size_t n = smaller(BLOCK_WEIGHTS / k, shared < FEWEST_COLUMNS ? FEWEST_COLUMNS : shared);

    return (ttops_gemm_shape){smaller(BLOCK_M, shape.m), smaller(k, shape.k),
                              smaller(pieces(n, TTOPS_CPU_COLUMNS) * TTOPS_CPU_COLUMNS, shape.n)};
}

static void widen(ttops_cpu_step *restrict steps, size_t count, size_t row, const int8_t *restrict x)
{
    for (size_t step = 0; step < count; step++, x += TTOPS_CPU_STEP)
        for (size_t i = 0; i < TTOPS_CPU_STEP; i++)
            steps[step].rows[row][i] = (int16_t)x[i];
}

/* For what is too narrow or too short for a kernel. */
static void add_edge(const ttops_gemm *gemm, range rows, range columns, range depth)
{
    ttops_gemm_shape shape = gemm->shape;

    for (size_t m = rows.first; m < rows.end && depth.first < depth.end; m++) {
        for (size_t n = columns.first; n < columns.end; n++) {
            int32_t sum = 0;
            for (size_t k = depth.first; k < depth.end; k++)
                sum += gemm->x[m * shape.k + k] * gemm->w[n * shape.k + k];
            gemm->y[m * shape.n + n] += sum;
        }
    }
}

static void add_strip(const job *work, range rows, range columns, range depth)
{
    const ttops_gemm *gemm = work->gemm;
    ttops_cpu_step x[BLOCK_K / TTOPS_CPU_STEP];
    ttops_cpu_strip strip = {.x = x,
                             .rows = rows.end - rows.first,
                             .steps = (depth.end - depth.first) / TTOPS_CPU_STEP,
                             .w = gemm->w + columns.first * gemm->shape.k + depth.first,
                             .columns = (columns.end - columns.first) / TTOPS_CPU_COLUMNS * TTOPS_CPU_COLUMNS,
                             .y = gemm->y + rows.first * gemm->shape.n + columns.first,
                             .w_stride = gemm->shape.k,
                             .y_stride = gemm->shape.n};

    for (size_t row = 0; row < strip.rows; row++)
        widen(x, strip.steps, row, gemm->x + (rows.first + row) * gemm->shape.k + depth.first);
    work->kernel->multiply(&strip);

    range covered = {columns.first, columns.first + strip.columns};
    add_edge(gemm, rows, covered, (range){depth.first + strip.steps * TTOPS_CPU_STEP, depth.end});
    add_edge(gemm, rows, (range){covered.end, columns.end}, depth);
}

static void multiply_block(const job *work, size_t index)
{
    ttops_gemm_shape shape = work->gemm->shape;
    range rows = range_at(index % work->row_blocks * work->block.m, work->block.m, shape.m);
    range columns = range_at(index / work->row_blocks * work->block.n, work->block.n, shape.n);

    for (size_t m = rows.first; m < rows.end; m++)
        memset(work->gemm->y + m * shape.n + columns.first, 0, (columns.end - columns.first) * sizeof(int32_t));
    for (size_t k = 0; k < shape.k; k += work->block.k)
        for (size_t m = rows.first; m < rows.end; m += TTOPS_CPU_ROWS)
            add_strip(work, range_at(m, TTOPS_CPU_ROWS, rows.end), columns, range_at(k, work->block.k, shape.k));
}

static void take_blocks(void *ctx, bool is_caller)
{
    job *work = ctx;
    const bool reports = is_caller && work->gemm->progress;

    for (size_t index = 0; (index = atomic_fetch_add(&work->next, 1)) < work->blocks;) {
        multiply_block(work, index);
        if (reports && !work->gemm->progress(work->gemm->ctx, (double)(index + 1) / (double)work->blocks))
            atomic_store(&work->next, work->blocks);
    }
}

/* Uses fewer threads if the work is small, or if no more can be started. */
static ttops_status run_cpu(void *state, const ttops_gemm *gemm, ttops_error *err)
{
    const cpu_engine *engine = state;
    ttops_gemm_shape shape = gemm->shape;
    job work = {.gemm = gemm, .kernel = &engine->kernel, .block = block_of(shape, engine->threads)};

    work.row_blocks = pieces(shape.m, work.block.m);
    work.blocks = work.row_blocks * pieces(shape.n, work.block.n);

    size_t worthwhile = smaller(work.blocks, pieces(shape.m * shape.n, pieces(MACS_A_THREAD, shape.k)));
    ttops_share_work(take_blocks, &work, smaller(engine->threads, worthwhile));
    return TTOPS_OK;
}

static ttops_status open_cpu(const ttops_engine_options *options, void **out, ttops_error *err)
{
    cpu_engine engine = {.threads = options->threads > 0 ? options->threads : ttops_processors()};

    *out = NULL;
    if (engine.threads > TTOPS_MAX_THREADS)
        return ttops_fail(err, TTOPS_USAGE, "past the limit of %d threads", TTOPS_MAX_THREADS);
    if (ttops_cpu_choose_kernel(options->kernel, &engine.kernel, err) != TTOPS_OK)
        return err->status;
    TTOPS_FIT(engine.description, "CPU, %s kernel, %u thread%s", engine.kernel.name, engine.threads,
              ttops_plural(engine.threads));
    *out = memcpy(ttops_alloc(1, sizeof engine), &engine, sizeof engine);
    return TTOPS_OK;
}

static ttops_status plan_cpu(void *state, ttops_gemm_shape shape, ttops_gemm_plan *plan, ttops_error *err)
{
    const cpu_engine *engine = state;

    if (shape.k > TTOPS_GEMM_MAX_K)
        return ttops_fail(err, TTOPS_INPUT, "with K above %d, a sum may not fit 32 bits", TTOPS_GEMM_MAX_K);

    ttops_gemm_shape block = block_of(shape, engine->threads);
    *plan = (ttops_gemm_plan){.method = engine->kernel.name,
                              .tile = block,
                              .tiles = (uint64_t)pieces(shape.k, block.k) * pieces(shape.n, block.n),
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

const ttops_engine_type ttops_engine_cpu = {
    .open = open_cpu, .plan = plan_cpu, .start = start_cpu, .run = run_cpu, .close = free};
