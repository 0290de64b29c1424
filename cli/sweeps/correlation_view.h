/* A correlation for people: on a terminal, or as Markdown. */
#ifndef TTOPS_CLI_SWEEPS_CORRELATION_VIEW_H
#define TTOPS_CLI_SWEEPS_CORRELATION_VIEW_H

#include "sweep/correlation/correlation.h"

typedef struct {
    const char *name; /* of its option */
    bool passed;
    char verdict[160];
} cli_gate;

typedef struct {
    const ttops_correlation *correlation;
    cli_gate gates[2];
    size_t gate_count;
    size_t limit; /* of rows in each list */
    bool as_markdown;
} cli_correlation_view;

ttops_status cli_print_correlation(const cli_correlation_view *view, ttops_error *err);

#endif
