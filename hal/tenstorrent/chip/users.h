/* Who has a device node open. */
#ifndef TTOPS_HAL_TENSTORRENT_CHIP_USERS_H
#define TTOPS_HAL_TENSTORRENT_CHIP_USERS_H

#include "base/error.h"

/* Succeeds only if it is certain that `file`, which is /dev/tenstorrent/`node`, is the one open descriptor. */
ttops_status ttops_tt_check_alone(const char *sysroot, int node, int file, ttops_error *err);

#endif
