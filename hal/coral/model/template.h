/* A template: one Dense layer without a bias, compiled for the Edge TPU, whose weights can be swapped for others. */
#ifndef TTOPS_HAL_CORAL_MODEL_TEMPLATE_H
#define TTOPS_HAL_CORAL_MODEL_TEMPLATE_H

#include "hal/coral/model/program.h"

/* The parameters come in groups of rows. Each is a prefix, which may be empty, and then its weights. */
enum { TTOPS_CORAL_GROUP_ROWS = 64 };

typedef struct {
    size_t n, k;                 /* outputs and inputs; multiples of 64 */
    int input_zero, output_zero; /* the bytes that stand for 0 on the wire */
    ttops_bytes parameters;
    size_t prefix_size;
    ttops_coral_program load, run;
    /* [n]: the chip multiplies each row's sum by its own. A template without prefixes has one for all rows, hidden in
     * its instructions; they are then 0 until it has been measured. */
    double *multipliers;
} ttops_coral_template;

/* The template points into `file`. A refusal is TTOPS_INPUT, with the reason, and leaves nothing to free. */
ttops_status ttops_coral_template_read(ttops_bytes file, ttops_coral_template *template, ttops_error *err);
void ttops_coral_template_free(ttops_coral_template *template);

static inline size_t ttops_coral_group_size(const ttops_coral_template *template)
{
    return template->prefix_size + TTOPS_CORAL_GROUP_ROWS * template->k;
}

static inline bool ttops_coral_is_scaled(const ttops_coral_template *template)
{
    return template->multipliers[0] > 0;
}

#endif
