/* GitHub's Markdown, in which users' text stays text. */
#ifndef TTOPS_BASE_FORMATS_MARKDOWN_H
#define TTOPS_BASE_FORMATS_MARKDOWN_H

#include "base/buf.h"

/* Appends text to a table cell, or to a line that has begun. It cannot become markup, HTML, a link, a mention or a new
 * line. */
void ttops_markdown_text(ttops_buf *out, const char *text);
/* The same, set as code unless it has something that a code span in a table cannot hold. */
void ttops_markdown_code(ttops_buf *out, const char *text);

#endif
