/* A finding of `check`, for people. */
#ifndef TTOPS_CLI_OUTPUT_FINDING_H
#define TTOPS_CLI_OUTPUT_FINDING_H

#include "tracer/check/findings.h"

/* A ttops_finding_fn that needs no context. */
void cli_print_finding(void *ctx, const ttops_finding *finding);

#endif
