/* The arguments that a model may pass by name or by position. Hashes tell the two apart; this is for what should not.
 */
#ifndef TTOPS_TRACER_IDENTITY_PARAMETERS_H
#define TTOPS_TRACER_IDENTITY_PARAMETERS_H

#include "base/json/value.h"

/* `arguments` with each known name replaced by its key as a positional argument, unless that key is taken. */
ttops_json ttops_arguments_by_position(ttops_arena *arena, const char *operation, const ttops_json *arguments);

#endif
