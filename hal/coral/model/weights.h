/* Puts weights into the order in which the chip takes them. */
#ifndef TTOPS_HAL_CORAL_MODEL_WEIGHTS_H
#define TTOPS_HAL_CORAL_MODEL_WEIGHTS_H

#include "hal/coral/model/template.h"

/* Part of a matrix, with a row for each output. */
typedef struct {
    const int8_t *first;
    size_t rows, columns;
    size_t stride; /* from one row to the next */
} ttops_coral_tile;

/* Fills `parameters`, which is as large as the template's: its prefixes, `copies` of the tile side by side, and zeros
 * in what is left. The copies must fit. */
void ttops_coral_pack(const ttops_coral_template *template, ttops_coral_tile tile, size_t copies, uint8_t *parameters);

#endif
