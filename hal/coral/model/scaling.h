/* Only eight bits of each sum leave the chip, and the template fixes their scale. So the data is fitted to the
 * template: small enough that sums rarely saturate, and large enough that rounding cannot hide a wrong one. */
#ifndef TTOPS_HAL_CORAL_MODEL_SCALING_H
#define TTOPS_HAL_CORAL_MODEL_SCALING_H

#include "hal/coral/model/template.h"

typedef struct {
    int input_limit, weight_limit;
    size_t copies;     /* of the columns, side by side: a narrow matrix amplifies its sums with what would be padding */
    int64_t tolerance; /* of a whole sum, however many tiles it took */
} ttops_coral_scaling;

/* For sums of `k` products of uniform random data. TTOPS_INPUT if the template cannot give a result worth checking. */
ttops_status ttops_coral_scale(const ttops_coral_template *template, size_t k, ttops_coral_scaling *scaling,
                               ttops_error *err);

/* The byte that the chip makes of a row's sum. */
uint8_t ttops_coral_predict(const ttops_coral_template *template, size_t row, int64_t sum);
/* Whether `output` is that byte, or one beside it: the largest error that has been published for a device. */
bool ttops_coral_may_give(const ttops_coral_template *template, size_t row, int64_t sum, uint8_t output);

/* How far a value may go to either side of a zero point, and still be both a byte and an int8. */
static inline int ttops_coral_room(int zero)
{
    return zero < UINT8_MAX - zero ? zero : UINT8_MAX - zero;
}

#endif
