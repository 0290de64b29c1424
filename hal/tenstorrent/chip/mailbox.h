/* Messages to the firmware of Grayskull and Wormhole. The same registers would put a chip to sleep, reset it or write
 * its flash, so no caller gets to choose a code. */
#ifndef TTOPS_HAL_TENSTORRENT_CHIP_MAILBOX_H
#define TTOPS_HAL_TENSTORRENT_CHIP_MAILBOX_H

#include "hal/tenstorrent/chip/arc.h"

/* Sends the message that does nothing. */
ttops_status ttops_tt_mailbox_ping(const ttops_tt_arc *arc, ttops_error *err);
ttops_status ttops_tt_mailbox_find_block(const ttops_tt_arc *arc, uint32_t *pointer, ttops_error *err);

#endif
