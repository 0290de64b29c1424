/* Upstream's V2 loader kept arguments as jsonb, which gives back 1e+30 as an integer and -0.0 as 0.0. Its exports still
 * carry the hashes of the numbers that went in. */
#ifndef TTOPS_TRACER_READ_JSONB_H
#define TTOPS_TRACER_READ_JSONB_H

#include "tracer/read/read.h"

/* Sets *altered to a number of the configuration if undoing such changes gives its recorded hash; else to NULL. */
ttops_status ttops_find_jsonb_change(const ttops_config *config, ttops_hasher *hasher, const ttops_json **altered,
                                     ttops_error *err);

#endif
