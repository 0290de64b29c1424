/* Messages to a Blackhole's firmware, on the queue that is set aside for monitors. There is just one to send. */
#ifndef TTOPS_HAL_TENSTORRENT_CHIP_ARC_QUEUE_H
#define TTOPS_HAL_TENSTORRENT_CHIP_ARC_QUEUE_H

#include "hal/tenstorrent/chip/arc.h"

/* Sends the test message, and checks that the firmware added one to its argument. */
ttops_status ttops_tt_arc_queue_ping(const ttops_tt_arc *arc, ttops_error *err);

#endif
