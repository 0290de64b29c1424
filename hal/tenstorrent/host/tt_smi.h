/* The chips in a snapshot, which is what `tt-smi -s` prints. Their readings are decoded from the raw words in it. */
#ifndef TTOPS_HAL_TENSTORRENT_HOST_TT_SMI_H
#define TTOPS_HAL_TENSTORRENT_HOST_TT_SMI_H

#include "hal/device/survey.h"

#define TTOPS_TT_SMI_VERSION "tt_smi" /* an identity of each */

/* Both append to the survey. "-" is standard input; messages call the text `name`. */
ttops_status ttops_tt_smi_read(const char *path, ttops_survey *survey, ttops_error *err);
ttops_status ttops_tt_smi_parse(const char *name, const char *text, ttops_survey *survey, ttops_error *err);

#endif
