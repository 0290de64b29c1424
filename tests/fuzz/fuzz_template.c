/* Coral templates: one that is taken stays within its file and its buffers, gives back the weights packed into it, and
 * has a plan whose data fits the wire. */
#include "hal/coral/gemm.h"
#include "hal/coral/model/model.h"
#include "tests/fuzz/fuzz.h"

static bool is_within(ttops_bytes file, const uint8_t *start, size_t size)
{
    return start >= file.data && ttops_bytes_hold(file, (uint64_t)(start - file.data), size);
}

static void check_program(ttops_bytes file, const ttops_coral_program *program)
{
    for (size_t i = 0; i < program->steps.count; i++) {
        const ttops_coral_step *step = &program->steps.items[i];

        require((step->tag == TTOPS_CORAL_COMPLETION) == (i + 1 == program->steps.count));
        if (step->tag == TTOPS_CORAL_INSTRUCTIONS)
            require(is_within(file, step->instructions, step->size));
        else
            require(step->offset + step->size <=
                    (step->tag == TTOPS_CORAL_OUTPUT ? program->received_size : program->sent_size));
    }
}

static void check_packing(const ttops_coral_template *template)
{
    int8_t *row = ttops_alloc(template->k, 1);
    uint8_t *parameters = ttops_alloc(template->load.sent_size, 1);
    size_t found = 0;

    memset(row, 1, template->k);
    ttops_coral_pack(template, (ttops_coral_tile){row, template->n, template->k, 0}, 1, parameters);
    for (size_t at = 0; at < template->load.sent_size; at++) {
        if (at % ttops_coral_group_size(template) < template->prefix_size)
            require(parameters[at] == template->parameters.data[at]);
        else
            found += parameters[at] == 0x81;
    }
    require(found == template->n * template->k);
    free(row);
    free(parameters);
}

static void check_plan(const ttops_coral_template *template, size_t k)
{
    ttops_gemm_plan plan;
    ttops_error err;

    if (!fuzz_accepted(ttops_coral_plan(template, (ttops_gemm_shape){3, k, 100}, true, &plan, &err), &err) ||
        plan.is_unscaled)
        return;
    require(plan.input_limit > 0 && plan.weight_limit > 0 && plan.weight_limit <= INT8_MAX);
    require(template->input_zero - plan.input_limit >= 0 && template->input_zero + plan.input_limit <= UINT8_MAX);
    require(plan.tolerance > 0 && plan.tolerance < (int64_t)k * plan.input_limit * plan.weight_limit);
}

void fuzz(ttops_span input)
{
    const ttops_bytes file = {(const uint8_t *)input.data, input.size};
    ttops_coral_template template;
    ttops_error err;

    if (!fuzz_accepted(ttops_coral_template_read(file, &template, &err), &err))
        return;
    require(is_within(file, template.parameters.data, template.parameters.size));
    require(template.run.sent_size >= template.k && template.run.received_size >= template.n);
    check_program(file, &template.load);
    check_program(file, &template.run);
    check_packing(&template);
    check_plan(&template, 1);
    check_plan(&template, 1000);
    ttops_coral_template_free(&template);
}
