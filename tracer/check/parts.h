/* The rules for the parts of a configuration, which check.c applies. Each takes any JSON. */
#ifndef TTOPS_TRACER_CHECK_PARTS_H
#define TTOPS_TRACER_CHECK_PARTS_H

#include "tracer/check/check.h"
#include "tracer/read/read.h"

/* Finds all that `load` refuses in the record. If that is nothing, returns true and has filled in `config`. */
bool ttops_check_loadable(ttops_findings *found, ttops_hasher *hasher, ttops_config *config);

/* Tensors, memory configs and placements at any depth. */
void ttops_check_arguments(ttops_findings *found, const ttops_json *arguments);

/* Sources and machines. */
void ttops_check_executions(ttops_findings *found, const ttops_json *default_machine);

#endif
