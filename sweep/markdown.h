/* GitHub's Markdown, in which users' text stays text. */
#ifndef TTOPS_SWEEP_MARKDOWN_H
#define TTOPS_SWEEP_MARKDOWN_H

#include "base/buf.h"

/* Appends text for a line or a table cell. It cannot become markup, HTML, a link, a mention or a new line. */
void ttops_markdown_text(ttops_buf *out, const char *text);

#endif
