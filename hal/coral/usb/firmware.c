#include "hal/coral/usb/link.h"

#include <strings.h>

#include "base/digest.h"

#define VOUCHING_VARIABLE "TTOPS_CORAL_FIRMWARE_SHA256"

static const char known_sha256[] = "3b07311b174b81fd14fd2c887f40d646c0ebf2f140cc5ee5cf8befa0f3e3dc7f";

enum { MAX_IMAGE_SIZE = 1 << 20, BLOCK_SIZE = 256 };

/* From the USB Device Firmware Upgrade class. */
enum { TO_INTERFACE = 0x21, FROM_INTERFACE = 0xa1, DFU_DOWNLOAD = 1, DFU_GET_STATUS = 3 };
enum { STATUS_SIZE = 6, STATUS_AT = 0, STATE_AT = 4, STATE_IDLE = 2, STATE_DOWNLOAD_IDLE = 5 };

static ttops_status check_sum(ttops_bytes image, ttops_error *err)
{
    const char *vouched = getenv(VOUCHING_VARIABLE);
    const ttops_digest digest = ttops_sha256(image.data, image.size);
    const ttops_hex found = ttops_digest_hex(&digest);

    if (image.size == 0)
        return ttops_fail(err, TTOPS_INPUT, "it is empty");
    if (strcmp(found.text, known_sha256) == 0 || (vouched && strcasecmp(found.text, vouched) == 0))
        return TTOPS_OK;
    return ttops_fail(err, TTOPS_INPUT, "its SHA-256 is %s, not the known %s%s", found.text, known_sha256,
                      vouched && *vouched ? " nor that in " VOUCHING_VARIABLE : "");
}

ttops_status ttops_coral_firmware_read(const char *path, ttops_arena *arena, ttops_bytes *image, ttops_error *err)
{
    if (ttops_read_small_file(path, MAX_IMAGE_SIZE, arena, image, err) == TTOPS_OK &&
        check_sum(*image, err) == TTOPS_OK)
        return TTOPS_OK;
    ttops_error_prefix(err, "cannot use '%s' as firmware", path);
    ttops_error_hint(err, "use " TTOPS_CORAL_FIRMWARE_SOURCE
                          "; to vouch for another image, put its SHA-256 in " VOUCHING_VARIABLE);
    return err->status;
}

/* An empty block ends the image. */
static ttops_status send_block(ttops_coral_usb *usb, uint16_t number, ttops_bytes block, ttops_error *err)
{
    static const char doing[] = "taking its firmware";
    const ttops_coral_request download = {TO_INTERFACE, DFU_DOWNLOAD, number};
    const ttops_coral_request get_status = {FROM_INTERFACE, DFU_GET_STATUS};
    uint8_t reply[STATUS_SIZE];

    if (ttops_coral_usb_control(usb, download, (uint8_t *)block.data, (uint16_t)block.size, doing, err) != TTOPS_OK ||
        ttops_coral_usb_control(usb, get_status, reply, sizeof reply, doing, err) != TTOPS_OK)
        return err->status;
    if (reply[STATUS_AT] != 0 || reply[STATE_AT] != (block.size > 0 ? STATE_DOWNLOAD_IDLE : STATE_IDLE))
        return ttops_coral_fail(usb, err, "refused block %d of its firmware, with DFU status %d in state %d", number,
                                reply[STATUS_AT], reply[STATE_AT]);
    return TTOPS_OK;
}

ttops_status ttops_coral_firmware_upload(ttops_coral_usb *usb, ttops_bytes image, ttops_error *err)
{
    for (uint16_t number = 0;; number++) {
        ttops_bytes block = {image.data, image.size < BLOCK_SIZE ? image.size : BLOCK_SIZE};
        ttops_status status = send_block(usb, number, block, err);

        if (status != TTOPS_OK || block.size == 0)
            return status;
        image = (ttops_bytes){image.data + block.size, image.size - block.size};
    }
}
