/* A validation in words, as Markdown and as JSON. Each appends to `out`. */
#ifndef TTOPS_SWEEP_VALIDATE_REPORT_H
#define TTOPS_SWEEP_VALIDATE_REPORT_H

#include "sweep/validate/validate.h"

/* One line that starts with PASS or FAIL, and has no text of the user's. */
void ttops_validation_verdict(ttops_buf *out, const ttops_validation *validation);
/* With the sections, labels and columns of upstream's report, which people and scripts know. */
void ttops_validation_markdown(ttops_buf *out, const ttops_validation *validation);
void ttops_validation_json(ttops_buf *out, const ttops_validation *validation);

#endif
