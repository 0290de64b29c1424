/* Runs an executable over the bulk endpoints, one transfer at a time and in the order of its steps. */
#ifndef TTOPS_HAL_CORAL_USB_STREAM_H
#define TTOPS_HAL_CORAL_USB_STREAM_H

#include "hal/coral/model/program.h"
#include "hal/coral/usb/usb.h"

enum { TTOPS_CORAL_MAX_CHUNK = 1024 };

/* Output comes in chunks of this size, and a read must ask for exactly one. */
static inline size_t ttops_coral_chunk_size(bool is_super_speed)
{
    return is_super_speed ? TTOPS_CORAL_MAX_CHUNK : 256;
}

typedef struct {
    uint64_t transfers, bytes_sent, bytes_received;
} ttops_coral_traffic;

/* What one run takes, if the device fills its chunks. */
ttops_coral_traffic ttops_coral_stream_traffic(const ttops_coral_program *program, bool is_super_speed);
/* The buffers have the program's sizes. */
ttops_status ttops_coral_stream(ttops_coral_usb *usb, const ttops_coral_program *program, const uint8_t *sent,
                                uint8_t *received, ttops_error *err);

#endif
