/* coral-repack TEMPLATE TWIN: packs the weights of an uncompiled model as the driver would for its compiled template,
 * and writes the parameters to standard output. It fails unless the template's multipliers follow from the twin's
 * scales. */
#include <stdio.h>

#include "hal/coral/model/flatbuffer.h"
#include "hal/coral/model/model.h"

/* Field ids, and the places of the tensors in the twins. */
enum { MODEL_SUBGRAPHS = 2, MODEL_BUFFERS = 4, SUBGRAPH_TENSORS = 0, BUFFER_DATA = 0 };
enum { TENSOR_BUFFER = 2, TENSOR_QUANTIZATION = 4, QUANTIZATION_SCALES = 2 };
enum { INPUT = 0, WEIGHTS = 1, OUTPUT = 4 };

static float scale(ttops_fb_vector tensors, unsigned tensor, size_t index)
{
    ttops_fb_table quantization = ttops_fb_child(ttops_fb_table_at(tensors, tensor), TENSOR_QUANTIZATION);
    ttops_bytes scales = ttops_fb_bytes(quantization, QUANTIZATION_SCALES, sizeof(float));

    return index < scales.size / sizeof(float) ? ttops_le_float(scales.data + index * sizeof(float)) : 0;
}

static ttops_status repack(const ttops_coral_template *template, ttops_bytes twin, ttops_arena *arena, ttops_error *err)
{
    bool damaged = false;
    ttops_fb_table model = ttops_fb_root(twin, &damaged);
    ttops_fb_vector tensors =
        ttops_fb_list(ttops_fb_table_at(ttops_fb_list(model, MODEL_SUBGRAPHS), 0), SUBGRAPH_TENSORS);
    uint64_t buffer = ttops_fb_number(ttops_fb_table_at(tensors, WEIGHTS), TENSOR_BUFFER, 4);
    ttops_bytes weights =
        ttops_fb_bytes(ttops_fb_table_at(ttops_fb_list(model, MODEL_BUFFERS), buffer), BUFFER_DATA, 1);
    uint8_t *parameters = ttops_arena_alloc(arena, template->parameters.size);

    if (damaged || weights.size != template->n * template->k)
        return ttops_fail(err, TTOPS_UNMET, "the twin has %zu weights", weights.size);
    for (size_t row = 0; row < template->n; row++) {
        float product = scale(tensors, INPUT, 0) * scale(tensors, WEIGHTS, row);
        float multiplier = product * (1.0F / scale(tensors, OUTPUT, 0));

        if (multiplier != template->multipliers[row])
            return ttops_fail(err, TTOPS_UNMET, "row %zu has the multiplier %a, not %a", row,
                              template->multipliers[row], multiplier);
    }
    ttops_coral_pack(template, (ttops_coral_tile){(const int8_t *)weights.data, template->n, template->k, template->k},
                     1, parameters);
    if (fwrite(parameters, template->parameters.size, 1, stdout) != 1)
        return ttops_fail_errno(err, TTOPS_IO, "cannot write");
    return TTOPS_OK;
}

int main(int argc, char **argv)
{
    ttops_coral_catalog catalog = {0};
    ttops_bytes twin;
    ttops_error err;
    ttops_status status = argc == 3 ? ttops_coral_catalog_read(argv[1], NULL, &catalog, &err)
                                    : ttops_fail(&err, TTOPS_USAGE, "usage: coral-repack TEMPLATE TWIN");

    if (status == TTOPS_OK)
        status = ttops_read_small_file(argv[2], SIZE_MAX, &catalog.arena, &twin, &err);
    if (status == TTOPS_OK)
        status = repack(&catalog.entries.items[0].template, twin, &catalog.arena, &err);
    if (status != TTOPS_OK)
        (void)fprintf(stderr, "%s\n", err.message);
    ttops_coral_catalog_free(&catalog);
    return (int)status;
}
