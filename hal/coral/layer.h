/* A template on a device: load a tile of weights, then multiply it by any number of vectors. */
#ifndef TTOPS_HAL_CORAL_LAYER_H
#define TTOPS_HAL_CORAL_LAYER_H

#include "hal/coral/model/model.h"
#include "hal/coral/usb/usb.h"

typedef struct {
    ttops_coral_usb *usb;
    const ttops_coral_template *template;
    size_t columns, copies; /* of the tile that is loaded */
    uint8_t *parameters, *input;
    uint8_t *output; /* a byte for each row, as the chip gave it for the last vector */
} ttops_coral_layer;

/* A failure leaves nothing to close. */
ttops_status ttops_coral_layer_open(ttops_coral_usb *usb, const ttops_coral_template *template,
                                    ttops_coral_layer *layer, ttops_error *err);
ttops_status ttops_coral_layer_load(ttops_coral_layer *layer, ttops_coral_tile tile, size_t copies, ttops_error *err);
/* `vector` has a value for each column of the tile, within the room around the template's input zero. */
ttops_status ttops_coral_layer_apply(ttops_coral_layer *layer, const int8_t *vector, ttops_error *err);
void ttops_coral_layer_close(ttops_coral_layer *layer);

#endif
