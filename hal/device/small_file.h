/* Templates and firmware are binary, small, and read whole. */
#ifndef TTOPS_HAL_DEVICE_SMALL_FILE_H
#define TTOPS_HAL_DEVICE_SMALL_FILE_H

#include "base/arena.h"
#include "hal/device/bytes.h"

/* Takes only a regular file, of up to `most` bytes. The message of a failure leaves out the path. */
ttops_status ttops_read_small_file(const char *path, size_t most, ttops_arena *arena, ttops_bytes *contents,
                                   ttops_error *err);

#endif
