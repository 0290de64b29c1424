/* A correlation as one HTML page that needs nothing else. The page's own sources are in page/. */
#ifndef TTOPS_SWEEP_REPORT_REPORT_H
#define TTOPS_SWEEP_REPORT_REPORT_H

#include "sweep/correlation/correlation.h"

/* What narrowed the configurations, for the page to say. All are NULL for the whole database. */
typedef struct {
    const char *manifest, *scope, *expected;
} ttops_report_selection;

/* Appends the page. The correlation must have been read for a report. */
void ttops_report_write(ttops_buf *page, const ttops_correlation *correlation, const ttops_report_selection *selection);

#endif
