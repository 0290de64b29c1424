#include "hal/coral/layer.h"

#include "hal/coral/usb/usb.h"

ttops_status ttops_coral_layer_open(ttops_coral_usb *usb, const ttops_coral_template *template,
                                    ttops_coral_layer *layer, ttops_error *err)
{
    uint8_t *memory = calloc(template->load.sent_size + template->run.sent_size + template->run.received_size, 1);

    if (!memory)
        return ttops_fail_memory(err);
    *layer = (ttops_coral_layer){.usb = usb, .template = template, .parameters = memory};
    layer->input = layer->parameters + template->load.sent_size;
    layer->output = layer->input + template->run.sent_size;
    return TTOPS_OK;
}

ttops_status ttops_coral_layer_load(ttops_coral_layer *layer, ttops_coral_tile tile, size_t copies, ttops_error *err)
{
    layer->columns = tile.columns;
    layer->copies = copies;
    memset(layer->input, layer->template->input_zero, layer->template->k);
    ttops_coral_pack(layer->template, tile, copies, layer->parameters);
    return ttops_coral_stream(layer->usb, &layer->template->load, layer->parameters, NULL, err);
}

ttops_status ttops_coral_layer_apply(ttops_coral_layer *layer, const int8_t *vector, ttops_error *err)
{
    const int zero = layer->template->input_zero;

    for (size_t i = 0; i < layer->columns; i++)
        layer->input[i] = (uint8_t)(vector[i] + zero);
    for (size_t copy = 1; copy < layer->copies; copy++)
        memcpy(layer->input + copy * layer->columns, layer->input, layer->columns);
    return ttops_coral_stream(layer->usb, &layer->template->run, layer->input, layer->output, err);
}

void ttops_coral_layer_close(ttops_coral_layer *layer)
{
    free(layer->parameters);
}
