/* Within a group, the chip takes four columns of each of the 64 rows, and then the next four. Zero is 0x80. */
#include "hal/coral/model/model.h"

enum { LANES = 4, BAND = LANES * TTOPS_CORAL_GROUP_ROWS, SIGN = 0x80 };

static void pack_row(const int8_t *row, size_t columns, size_t start, uint8_t *to)
{
    size_t i = 0;

    /* A word at a time where it lines up, since packing is part of the time of each load. */
    for (; start % LANES == 0 && i + LANES <= columns; i += LANES) {
        uint32_t word;

        memcpy(&word, row + i, LANES);
        word ^= SIGN * UINT32_C(0x01010101);
        memcpy(to + (start + i) / LANES * BAND, &word, LANES);
    }
    for (; i < columns; i++)
        to[(start + i) / LANES * BAND + (start + i) % LANES] = (uint8_t)row[i] ^ SIGN;
}

void ttops_coral_pack(const ttops_coral_template *template, ttops_coral_tile tile, size_t copies, uint8_t *parameters)
{
    size_t group_size = ttops_coral_group_size(template);

    memset(parameters, SIGN, template->parameters.size);
    for (size_t at = 0; at < template->parameters.size; at += group_size)
        memcpy(parameters + at, template->parameters.data + at, template->prefix_size);
    for (size_t row = 0; row < tile.rows; row++) {
        uint8_t *weights = parameters + row / TTOPS_CORAL_GROUP_ROWS * group_size + template->prefix_size;

        for (size_t copy = 0; copy < copies; copy++)
            pack_row(tile.first + row * tile.stride, tile.columns, copy * tile.columns,
                     weights + row % TTOPS_CORAL_GROUP_ROWS * LANES);
    }
}
