/* Whether it is our turn to talk to a chip. No lock is shared by all its users, so it must have no other. */
#ifndef TTOPS_HAL_TENSTORRENT_CHIP_TURN_H
#define TTOPS_HAL_TENSTORRENT_CHIP_TURN_H

#include "base/clock.h"
#include "hal/backend.h"

typedef struct {
    const char *sysroot;
    int node;
    ttops_deadline end;
} ttops_tt_turn;

/* How long a process that takes a turn may live: the turn, the exchange that it ends in, and tidying up. */
int ttops_tt_turn_limit_ms(const ttops_probe_options *options);
/* For a child of ttops_isolate(). From here on Ctrl-C, or the parent's death, ends the turn and not the process. */
void ttops_tt_defer_signals(const ttops_probe_options *options);
/* `file` is the caller's one descriptor of the node. */
ttops_status ttops_tt_check_turn(const ttops_tt_turn *turn, int file, ttops_error *err);

#endif
