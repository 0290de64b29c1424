#include "hal/coral/model/model.h"

#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "hal/coral/model/package.h"
#include "hal/device/device.h"

/* Field ids. */
enum { EXECUTABLE_PARAMETERS = 6, EXECUTABLE_INPUTS = 8, EXECUTABLE_OUTPUTS = 9, NUMERICS_ZERO_POINT = 0 };
enum { LAYER_Y = 2, LAYER_X = 3, LAYER_Z = 4, LAYER_NUMERICS = 5, LAYER_TYPE = 6, LAYER_EXECUTIONS = 9 };

enum { TYPE_UINT8 = 0, TYPE_INT8 = 8 };

/* A prefix is made of arrays with a word for each row: multipliers and then zero points, with or without biases. */
enum { WORD = 4, ARRAY = WORD * TTOPS_CORAL_GROUP_ROWS };
enum { PREFIX_NONE = 0, PREFIX_BIAS = ARRAY, PREFIX_SCALES = 2 * ARRAY, PREFIX_SCALES_AND_BIAS = 3 * ARRAY };

/* Both signs need room on the wire. A fused ReLU leaves none. */
enum { LEAST_ROOM = 32 };

static ttops_status read_layer(ttops_fb_table layer, const char *role, size_t *size, int *zero, ttops_error *err)
{
    uint64_t type = ttops_fb_number(layer, LAYER_TYPE, 2);
    uint64_t depth = ttops_fb_number(layer, LAYER_Z, 4);
    uint64_t zero_point = ttops_fb_number(ttops_fb_child(layer, LAYER_NUMERICS), NUMERICS_ZERO_POINT, 4);

    if (type != TYPE_UINT8 && type != TYPE_INT8)
        return ttops_fail(err, TTOPS_INPUT, "its %s is not of 8-bit integers", role);
    if (ttops_fb_number(layer, LAYER_Y, 4) != 1 || ttops_fb_number(layer, LAYER_X, 4) != 1 ||
        ttops_fb_number(layer, LAYER_EXECUTIONS, 4) > 1)
        return ttops_fail(err, TTOPS_INPUT, "its %s is not a single vector", role);
    if (depth == 0 || depth % TTOPS_CORAL_GROUP_ROWS != 0 || depth > TTOPS_GEMM_MAX_K)
        return ttops_fail(err, TTOPS_INPUT, "its %s has %" PRIu64 " elements, and needs a multiple of 64 up to %d",
                          role, depth, TTOPS_GEMM_MAX_K);
    if (zero_point < LEAST_ROOM || zero_point > UINT8_MAX - LEAST_ROOM)
        return ttops_fail(err, TTOPS_INPUT,
                          "its %s has the zero point %" PRIu64 ", which leaves no room for both signs", role,
                          zero_point);
    *size = (size_t)depth;
    *zero = (int)zero_point;
    return TTOPS_OK;
}

static ttops_status read_layers(ttops_fb_table execution, ttops_coral_template *template, ttops_error *err)
{
    ttops_fb_vector inputs = ttops_fb_list(execution, EXECUTABLE_INPUTS);
    ttops_fb_vector outputs = ttops_fb_list(execution, EXECUTABLE_OUTPUTS);
    ttops_status status;

    if (inputs.count != 1 || outputs.count != 1)
        return ttops_fail(err, TTOPS_INPUT, "it has %zu input%s and %zu output%s, where a Dense layer has one of each",
                          inputs.count, ttops_plural(inputs.count), outputs.count, ttops_plural(outputs.count));
    if ((status = read_layer(ttops_fb_table_at(inputs, 0), "input", &template->k, &template->input_zero, err)) !=
        TTOPS_OK)
        return status;
    return read_layer(ttops_fb_table_at(outputs, 0), "output", &template->n, &template->output_zero, err);
}

static ttops_status find_prefix_size(ttops_coral_template *template, ttops_error *err)
{
    size_t groups = template->n / TTOPS_CORAL_GROUP_ROWS;
    size_t size = template->parameters.size;

    template->prefix_size = size % groups == 0 ? size / groups - TTOPS_CORAL_GROUP_ROWS *template->k : SIZE_MAX;
    if (template->prefix_size == PREFIX_BIAS || template->prefix_size == PREFIX_SCALES_AND_BIAS)
        return ttops_fail(err, TTOPS_INPUT, "its layer has a bias");
    if (template->prefix_size != PREFIX_NONE && template->prefix_size != PREFIX_SCALES)
        return ttops_fail(err, TTOPS_INPUT, "its %zu bytes of parameters are not those of one %zu x %zu Dense layer",
                          size, template->n, template->k);
    return TTOPS_OK;
}

static ttops_status read_multipliers(ttops_coral_template *template, ttops_error *err)
{
    if (!(template->multipliers = calloc(template->n, sizeof *template->multipliers)))
        return ttops_fail_memory(err);
    for (size_t row = 0; row < template->n && template->prefix_size == PREFIX_SCALES; row++) {
        const uint8_t *word = template->parameters.data +
                              row / TTOPS_CORAL_GROUP_ROWS * ttops_coral_group_size(template) +
                              row % TTOPS_CORAL_GROUP_ROWS * WORD;
        float multiplier = ttops_le_float(word);

        if (!isnormal(multiplier) || multiplier < 0)
            return ttops_fail(err, TTOPS_INPUT, "the multiplier of its row %zu is not a positive number", row);
        if (ttops_le_get(word + ARRAY, WORD) != 128)
            return ttops_fail(err, TTOPS_INPUT, "the weights of its row %zu are not centred on zero", row);
        template->multipliers[row] = multiplier;
    }
    return TTOPS_OK;
}

static ttops_status read_parts(ttops_bytes file, bool *damaged, ttops_coral_template *template, ttops_error *err)
{
    ttops_coral_program *load = &template->load;
    ttops_coral_program *run = &template->run;
    ttops_coral_package package;
    ttops_status status;

    if ((status = ttops_coral_package_open(file, damaged, &package, err)) != TTOPS_OK)
        return status;
    template->parameters = ttops_fb_bytes(package.caching, EXECUTABLE_PARAMETERS, 1);
    if ((status = read_layers(package.execution, template, err)) != TTOPS_OK ||
        (status = ttops_coral_program_read(package.caching, TTOPS_CORAL_PARAMETERS, load, err)) != TTOPS_OK ||
        (status = ttops_coral_program_read(package.execution, TTOPS_CORAL_INPUT, run, err)) != TTOPS_OK ||
        (status = find_prefix_size(template, err)) != TTOPS_OK)
        return status;
    if (load->sent_size != template->parameters.size || run->sent_size < template->k ||
        run->received_size < template->n)
        return ttops_fail(err, TTOPS_INPUT, "its transfers do not match the sizes of its weights, input and output");
    return read_multipliers(template, err);
}

ttops_status ttops_coral_template_read(ttops_bytes file, ttops_coral_template *template, ttops_error *err)
{
    bool damaged = false;

    *template = (ttops_coral_template){0};
    ttops_status status = read_parts(file, &damaged, template, err);
    if (damaged)
        status = ttops_fail(err, TTOPS_INPUT, "it is damaged or cut short");
    if (status != TTOPS_OK)
        ttops_coral_template_free(template);
    return status;
}

void ttops_coral_template_free(ttops_coral_template *template)
{
    ttops_list_free(&template->load.steps);
    ttops_list_free(&template->run.steps);
    free(template->multipliers);
    *template = (ttops_coral_template){0};
}
