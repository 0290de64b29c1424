/* A correlation for people: on a terminal, or as Markdown. */
#ifndef TTOPS_CLI_SWEEPS_VIEWS_H
#define TTOPS_CLI_SWEEPS_VIEWS_H

#include "sweep/correlation/correlation.h"

typedef struct {
    const ttops_correlation *correlation;
    ttops_bulletin bulletin;
    ttops_arena *arena;
    bool as_markdown, has_lists;
} cli_correlation_view;

/* The three parts, in the order in which they are printed. */
void cli_print_findings(const cli_correlation_view *view);
void cli_print_summary(const cli_correlation_view *view);
void cli_print_lists(const cli_correlation_view *view);

/* Appends such as "1002 (nightly) on main at b7d03e58". */
void cli_describe_run(ttops_buf *text, const ttops_table *run);

/* A replay covers nothing, so these would only be zeros and a list of everything. */
static inline bool cli_is_left_out(const cli_correlation_view *view, ttops_section section)
{
    return ttops_correlation_is_of_replay(view->correlation) &&
           (section == TTOPS_SECTION_COVERAGE || section == TTOPS_SECTION_UNTESTED);
}

#endif
