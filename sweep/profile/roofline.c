/* The peaks and formulas are those of tenstorrent/tt-perf-report, but that a tile's shared exponents count as bytes.
 * What a call leaves unsaid is as in tt-metal's create_matmul_attributes(). */
#include "sweep/profile/profile.h"
#include "tracer/product/product.h"
#include "tracer/read/read.h"

enum { TILE = 32, DRAM_SHARDED_CORES = 12, BOUND_PERCENT = 65, LONGEST_GRID = 1024 };

typedef enum { LOFI, HIFI2, HIFI3, HIFI4, FIDELITIES } fidelity;

static const char *const fidelity_names[FIDELITIES] = {"LoFi", "HiFi2", "HiFi3", "HiFi4"};

typedef struct {
    const char *name;
    int64_t cores;
    double dram_gb_per_second;
    double core_tflops[FIDELITIES]; /* HiFi3 makes three of HiFi4's four passes */
    fidelity for_float32;
} chip;

static const chip chips[] = {
    {"wormhole", 64, 288, {262.0 / 72, 148.0 / 72, 74.0 / 72 * 4 / 3, 74.0 / 72}, HIFI3},
    {"blackhole", 130, 512, {5.5296, 5.5296 / 2, 5.5296 / 3, 5.5296 / 4}, HIFI4},
};

typedef struct {
    const char *name;
    int tile_bytes;
    bool is_block_float;
} data_type;

static const data_type data_types[] = {
    {"BFLOAT16", 2048}, {"BFLOAT8_B", 1088, true}, {"BFLOAT4_B", 576, true}, {"FLOAT32", 4096},
    {"INT32", 4096},    {"UINT16", 2048},          {"UINT8", 1024},
};

typedef struct {
    const data_type *type; /* NULL if it is unknown */
    bool has_memory, is_in_dram;
} storage;

/* Tracers write a setting as a string, as an object, or inside the repr of what they could not take apart. */
static bool mentions(const ttops_json *value, const char *word)
{
    for (size_t i = 0; i < ttops_json_count(value); i++)
        if (mentions(&value->items[i], word))
            return true;
    return ttops_json_string(value) && strcasestr(value->text, word);
}

static const data_type *type_of(const ttops_json *dtype)
{
    for (size_t i = 0; i < TTOPS_COUNT(data_types); i++)
        if (mentions(dtype, data_types[i].name))
            return &data_types[i];
    return NULL;
}

static void note_storage(void *ctx, const ttops_layout *layout)
{
    *(storage *)ctx = (storage){type_of(layout->dtype), layout->buffer_type, mentions(layout->buffer_type, "DRAM")};
}

static storage storage_of(const ttops_product *product, ttops_product_parameter which)
{
    storage found = {0};
    ttops_buf path = {0};

    ttops_each_layout(product->arena, &path, ttops_product_argument(product, which), note_storage, &found);
    ttops_buf_free(&path);
    return found;
}

static storage storage_of_output(const ttops_product *product, const storage *input)
{
    storage given = storage_of(product, TTOPS_PRODUCT_OUTPUT);
    storage memory = given.has_memory ? given : storage_of(product, TTOPS_PRODUCT_MEMORY_CONFIG);
    const data_type *type = given.type ? given.type : type_of(ttops_product_argument(product, TTOPS_PRODUCT_DTYPE));

    return (storage){type ? type : input->type, true, memory.is_in_dram || !memory.has_memory};
}

static int64_t tiles_along(int64_t extent)
{
    return (extent + TILE - 1) / TILE;
}

static double bytes_in_dram(const ttops_matrices *matrices, const storage *stored)
{
    double tiles = (double)matrices->count * (double)(tiles_along(matrices->rows) * tiles_along(matrices->columns));

    return stored->is_in_dram ? tiles * stored->type->tile_bytes : 0;
}

/* FIDELITIES if it names none. */
static fidelity fidelity_in(const ttops_json *kernel_config)
{
    fidelity named = LOFI;

    while (named < FIDELITIES && !mentions(kernel_config, fidelity_names[named]))
        named++;
    return named;
}

static fidelity default_fidelity(const ttops_product *product, const chip *on, const data_type *input,
                                 const data_type *weights)
{
    bool is_tuned = ttops_product_argument(product, TTOPS_PRODUCT_PROGRAM_CONFIG) ||
                    ttops_product_argument(product, TTOPS_PRODUCT_CORE_GRID);

    if (input == weights && strcmp(input->name, "FLOAT32") == 0)
        return on->for_float32;
    return is_tuned || (input->is_block_float && weights->is_block_float) ? LOFI : HIFI2;
}

/* 0 if it is no grid. */
static int64_t cores_of_grid(const ttops_json *grid)
{
    int64_t x = 0;
    int64_t y = 0;
    bool is_grid = ttops_whole_number(ttops_json_get(grid, "x"), &x) && x > 0 && x <= LONGEST_GRID &&
                   ttops_whole_number(ttops_json_get(grid, "y"), &y) && y > 0 && y <= LONGEST_GRID;

    return is_grid ? x * y : 0;
}

/* The most that the call could have used. */
static int64_t cores_allowed(const ttops_product *product, const chip *on)
{
    const ttops_json *program = ttops_product_argument(product, TTOPS_PRODUCT_PROGRAM_CONFIG);
    int64_t cores = cores_of_grid(program ? ttops_json_get(program, "compute_with_storage_grid_size")
                                          : ttops_product_argument(product, TTOPS_PRODUCT_CORE_GRID));

    return cores > 0 ? cores : on->cores;
}

static const chip *chip_named(const char *name)
{
    for (size_t i = 0; name && i < TTOPS_COUNT(chips); i++)
        if (strcmp(chips[i].name, name) == 0)
            return &chips[i];
    return NULL;
}

static const char *bound_of(const ttops_roofline *roofline)
{
    if (roofline->dram_percent >= BOUND_PERCENT)
        return roofline->flops_percent >= BOUND_PERCENT ? "both" : "dram";
    return roofline->flops_percent >= BOUND_PERCENT ? "compute" : "neither";
}

ttops_roofline ttops_roofline_of(const char *operation, const ttops_json *arguments, const ttops_timing *timing,
                                 ttops_arena *arena)
{
    const chip *on = chip_named(timing->chip);
    ttops_product product;
    ttops_error ignored;

    if (!on || timing->ns <= 0 || ttops_product_read(operation, arguments, arena, &product, &ignored) != TTOPS_OK)
        return (ttops_roofline){0};

    storage input = storage_of(&product, TTOPS_PRODUCT_INPUT);
    storage weights = storage_of(&product, TTOPS_PRODUCT_WEIGHTS);
    if (!input.type || !weights.type)
        return (ttops_roofline){0};

    storage output = storage_of_output(&product, &input);
    const ttops_json *kernel_config = ttops_product_argument(&product, TTOPS_PRODUCT_KERNEL_CONFIG);
    fidelity named = fidelity_in(kernel_config);
    fidelity used = named < FIDELITIES ? named : default_fidelity(&product, on, input.type, weights.type);
    bool is_dram_sharded = mentions(ttops_product_argument(&product, TTOPS_PRODUCT_PROGRAM_CONFIG), "DRAMSharded");
    int64_t cores = is_dram_sharded ? DRAM_SHARDED_CORES : timing->cores;
    ttops_roofline roofline = {.batch = product.output.count,
                               .m = TILE * tiles_along(product.input.rows),
                               .k = TILE * tiles_along(product.input.columns),
                               .n = TILE * tiles_along(product.output.columns),
                               .fidelity = fidelity_names[used],
                               .cores = cores > 0 ? cores : cores_allowed(&product, on),
                               .assumes_fidelity = kernel_config && named == FIDELITIES,
                               .assumes_cores = cores <= 0};
    double flops = 2 * (double)roofline.batch * (double)roofline.m * (double)roofline.k * (double)roofline.n;
    double bytes = bytes_in_dram(&product.input, &input) + bytes_in_dram(&product.weights, &weights) +
                   bytes_in_dram(&product.output, &output);

    /* A byte each nanosecond is 1 GB/s, and 1,000 operations are 1 TFLOP/s. */
    roofline.dram_percent = 100 * bytes / timing->ns / on->dram_gb_per_second;
    roofline.flops_percent = 100 * flops / timing->ns / (1000 * on->core_tflops[used] * (double)roofline.cores);
    roofline.bound = bound_of(&roofline);
    return roofline;
}
