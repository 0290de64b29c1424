/* Printing. Users' text may hold anything, so characters that a terminal would act on are shown as escapes.
 * A failure to print is remembered, and reported by cli_finish_printing(). */
#ifndef TTOPS_CLI_OUTPUT_PRINT_H
#define TTOPS_CLI_OUTPUT_PRINT_H

#include "base/buf.h"

/* Prints notes and warnings to standard error. */
extern const ttops_notices cli_notices;

/* Results go to standard output, until this says that data goes there. */
void cli_print_to_stderr(void);
bool cli_prints_to_terminal(void);

/* Each prints one line of a result. */
void cli_line(const char *format, ...) TTOPS_PRINTF(1, 2);
void cli_blank_line(void);
void cli_heading(const char *format, ...) TTOPS_PRINTF(1, 2); /* after a blank line */
void cli_field(const char *label, const char *format, ...) TTOPS_PRINTF(2, 3);

/* Prints compact JSON with indentation, and frees it. */
void cli_print_json(ttops_buf *json);
/* Prints text that is already safe, and frees it. */
void cli_print_raw(ttops_buf *text);

/* Appends `text` as it is safe to show, and returns how many columns that takes. */
size_t cli_add_visible(ttops_buf *out, const char *text);

void cli_print_error(const ttops_error *err);
ttops_status cli_finish_printing(ttops_error *err);

#endif
