/* From the names that tt-smi gives the raw words, under `smbus_telem`, back to their places. */
#ifndef TTOPS_HAL_TENSTORRENT_HOST_TT_SMI_WORDS_H
#define TTOPS_HAL_TENSTORRENT_HOST_TT_SMI_WORDS_H

#include "base/json/json.h"
#include "hal/tenstorrent/readings/readings.h"

/* Decodes the object `words`, which may be NULL. Returns NULL, or the member that should be a word and is not. */
const ttops_json *ttops_tt_smi_decode(const ttops_json *words, ttops_tt_arch arch, bool is_remote,
                                      ttops_device *device);

#endif
