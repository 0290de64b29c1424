/* The program that a Fabric Lite tunnel runs on an Ethernet core. ttops does not ship it. */
#ifndef TTOPS_HAL_TENSTORRENT_REMOTE_FABRIC_IMAGE_H
#define TTOPS_HAL_TENSTORRENT_REMOTE_FABRIC_IMAGE_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum { TTOPS_TT_FABRIC_IMAGE_LIMIT = 0x3000 }; /* the areas for code and for data */

typedef struct {
    size_t size; /* in bytes, padded with zeros to a multiple of 16 */
    uint32_t words[TTOPS_TT_FABRIC_IMAGE_LIMIT / 4];
} ttops_tt_fabric_image;

/* Refuses what cannot be a raw RISC-V program that fits. It cannot tell whether that is the right program. */
ttops_status ttops_tt_fabric_image_load(const char *path, ttops_tt_fabric_image *image, ttops_error *err);

#endif
