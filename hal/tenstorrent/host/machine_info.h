/* The machine_info that upstream's tracer makes of a tt-smi snapshot. docs/tenstorrent.md has the rules. */
#ifndef TTOPS_HAL_TENSTORRENT_HOST_MACHINE_INFO_H
#define TTOPS_HAL_TENSTORRENT_HOST_MACHINE_INFO_H

#include "base/json/value.h"
#include "hal/device/survey.h"

typedef enum {
    TTOPS_TT_FROM_CENSUS,  /* only the chips on PCIe are listed; those behind them follow from the board */
    TTOPS_TT_FROM_SNAPSHOT /* every chip is */
} ttops_tt_origin;

typedef struct {
    ttops_json info; /* it has no mesh shape */
    size_t chips;    /* remote ones included */
} ttops_tt_machine;

/* The result does not borrow from the survey. Where it could differ from upstream's, this fails with TTOPS_DEVICE. */
ttops_status ttops_tt_machine_of(const ttops_survey *survey, ttops_tt_origin origin, ttops_arena *arena,
                                 ttops_tt_machine *machine, ttops_error *err);

#endif
