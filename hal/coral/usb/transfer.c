/* Single transfers. A read of the fault endpoint stays posted beside them, so that watching it costs no round trip. */
#include <stdio.h>

#include "hal/coral/usb/usb.h"

enum { ENDPOINT_OUT = 0x01, ENDPOINT_FAULTS = 0x83, FAULT_SIZE = 4 };

void ttops_coral_error(const ttops_coral_usb *usb, ttops_error *err, const char *format, ...)
{
    char what[sizeof err->message / 2];
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    ttops_error_set(err, TTOPS_DEVICE, "the Coral at %s %s", usb->port.name, what);
    ttops_error_hint(err, "replug it before you try again; a reset does not bring back a Coral that has stalled");
}

static ttops_status fail_transfer(const ttops_coral_usb *usb, int result, const char *doing, ttops_error *err)
{
    switch (result) {
    case LIBUSB_ERROR_TIMEOUT:
        return ttops_coral_fail(usb, err, "timed out after %d ms while %s", usb->limit_ms, doing);
    case LIBUSB_ERROR_NO_DEVICE:
        return ttops_coral_fail(usb, err, "left the bus while %s", doing);
    case LIBUSB_ERROR_PIPE:
        return ttops_coral_fail(usb, err, "stalled while %s", doing);
    case LIBUSB_ERROR_OVERFLOW:
        return ttops_coral_fail(usb, err, "sent more than was asked for while %s", doing);
    default:
        return ttops_coral_fail(usb, err, "failed while %s: %s", doing, libusb_strerror(result));
    }
}

static ttops_status check_whole(const ttops_coral_usb *usb, size_t moved, size_t size, const char *doing,
                                ttops_error *err)
{
    return moved == size ? TTOPS_OK : ttops_coral_fail(usb, err, "moved %zu of %zu bytes while %s", moved, size, doing);
}

ttops_status ttops_coral_usb_control(ttops_coral_usb *usb, ttops_coral_request request, uint8_t *data, uint16_t size,
                                     const char *doing, ttops_error *err)
{
    int result = libusb_control_transfer(usb->handle, request.type, request.number, request.value, request.index, data,
                                         size, (unsigned)usb->limit_ms);

    return result < 0 ? fail_transfer(usb, result, doing, err) : check_whole(usb, (size_t)result, size, doing, err);
}

static void LIBUSB_CALL take_report(struct libusb_transfer *transfer)
{
    ttops_coral_usb *usb = transfer->user_data;
    bool is_report = transfer->status == LIBUSB_TRANSFER_COMPLETED;

    if (is_report && transfer->actual_length >= FAULT_SIZE)
        usb->faults = (uint32_t)ttops_le_get(usb->report, FAULT_SIZE);
    usb->is_watching = is_report && usb->faults == 0 && libusb_submit_transfer(transfer) == LIBUSB_SUCCESS;
}

ttops_status ttops_coral_usb_watch(ttops_coral_usb *usb, ttops_error *err)
{
    if (!(usb->watch = libusb_alloc_transfer(0)))
        return ttops_fail_memory(err);
    libusb_fill_interrupt_transfer(usb->watch, usb->handle, ENDPOINT_FAULTS, usb->report, sizeof usb->report,
                                   take_report, usb, 0);

    int result = libusb_submit_transfer(usb->watch);
    usb->is_watching = result == LIBUSB_SUCCESS;
    return usb->is_watching ? TTOPS_OK : fail_transfer(usb, result, "listening for faults", err);
}

static void LIBUSB_CALL mark_done(struct libusb_transfer *transfer)
{
    *(int *)transfer->user_data = true;
}

/* The transfer's own time-out bounds the wait. Returns a libusb_error. */
static int complete_bulk(ttops_coral_usb *usb)
{
    static const int results[] = {
        [LIBUSB_TRANSFER_COMPLETED] = LIBUSB_SUCCESS,       [LIBUSB_TRANSFER_ERROR] = LIBUSB_ERROR_IO,
        [LIBUSB_TRANSFER_TIMED_OUT] = LIBUSB_ERROR_TIMEOUT, [LIBUSB_TRANSFER_CANCELLED] = LIBUSB_ERROR_IO,
        [LIBUSB_TRANSFER_STALL] = LIBUSB_ERROR_PIPE,        [LIBUSB_TRANSFER_NO_DEVICE] = LIBUSB_ERROR_NO_DEVICE,
        [LIBUSB_TRANSFER_OVERFLOW] = LIBUSB_ERROR_OVERFLOW};
    int result = libusb_submit_transfer(usb->bulk);

    if (result != LIBUSB_SUCCESS)
        return result;
    for (usb->is_bulk_done = false; !usb->is_bulk_done;) {
        result = libusb_handle_events_completed(usb->context, &usb->is_bulk_done);
        if (usb->faults != 0 || (result != LIBUSB_SUCCESS && result != LIBUSB_ERROR_INTERRUPTED))
            (void)libusb_cancel_transfer(usb->bulk);
    }
    return (size_t)usb->bulk->status < TTOPS_COUNT(results) ? results[usb->bulk->status] : LIBUSB_ERROR_OTHER;
}

static ttops_status move_bulk(ttops_coral_usb *usb, uint8_t endpoint, uint8_t *data, size_t *size, const char *doing,
                              ttops_error *err)
{
    if (!usb->bulk && !(usb->bulk = libusb_alloc_transfer(0)))
        return ttops_fail_memory(err);
    libusb_fill_bulk_transfer(usb->bulk, usb->handle, endpoint, data, (int)*size, mark_done, &usb->is_bulk_done,
                              (unsigned)usb->limit_ms);

    int result = complete_bulk(usb);
    if (usb->faults != 0)
        return ttops_coral_fail(usb, err, "reported a fault while %s", doing);
    if (result != LIBUSB_SUCCESS)
        return fail_transfer(usb, result, doing, err);
    if (usb->watch && !usb->is_watching)
        return ttops_coral_fail(usb, err, "stopped answering on its fault endpoint while %s", doing);
    *size = (size_t)usb->bulk->actual_length;
    return TTOPS_OK;
}

ttops_status ttops_coral_usb_write(ttops_coral_usb *usb, ttops_bytes bytes, const char *doing, ttops_error *err)
{
    size_t moved = bytes.size;
    ttops_status status = move_bulk(usb, ENDPOINT_OUT, (uint8_t *)bytes.data, &moved, doing, err);

    return status == TTOPS_OK ? check_whole(usb, moved, bytes.size, doing, err) : status;
}

ttops_status ttops_coral_usb_read(ttops_coral_usb *usb, uint8_t endpoint, uint8_t *data, size_t *size,
                                  const char *doing, ttops_error *err)
{
    return move_bulk(usb, endpoint, data, size, doing, err);
}
