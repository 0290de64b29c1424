/* All that ttops prints. */
#ifndef TTOPS_CLI_OUTPUT_OUTPUT_H
#define TTOPS_CLI_OUTPUT_OUTPUT_H

#include "base/formats/formats.h"
#include "tracer/check/check.h"

/* Printing. Users' text may hold anything, so characters that a terminal would act on are shown as escapes.
 * A failure to print is remembered, and reported by cli_finish_printing(). */

/* Prints notes and warnings to standard error. */
extern const ttops_notices cli_notices;

/* Results go to standard output, until this says that data goes there. */
void cli_print_to_stderr(void);
/* Does that if `path`, which may be NULL, is standard output. Returns what messages call it. */
const char *cli_make_way_for(const char *path);
bool cli_prints_to_terminal(void);

/* Each prints one line of a result. */
void cli_line(const char *format, ...) TTOPS_PRINTF(1, 2);
void cli_print_line(ttops_buf *text); /* and frees it */
void cli_blank_line(void);
void cli_heading(const char *format, ...) TTOPS_PRINTF(1, 2); /* after a blank line */
void cli_field(const char *label, const char *format, ...) TTOPS_PRINTF(2, 3);

/* Ends what is open, prints the document with indentation, and frees it. */
void cli_print_json(ttops_json_writer *json);
/* Prints text that is already safe, and frees it. */
void cli_print_raw(ttops_buf *text);

/* Appends `text` as it is safe to show, and returns how many columns that takes. */
size_t cli_add_visible(ttops_buf *out, const char *text);

/* A ttops_defect_fn that needs no context. */
void cli_print_defect(void *ctx, const ttops_defect *finding);

void cli_print_error(const ttops_error *err);
ttops_status cli_finish_printing(ttops_error *err);

/* Asks before something is deleted. The answer may come from a pipe, as in upstream. TTOPS_UNMET is a no. */
ttops_status cli_confirm(ttops_error *err, const char *question, ...) TTOPS_PRINTF(2, 3);
/* For when what is found at the moment of deleting is more than the preview showed. */
ttops_status cli_fail_more_than_agreed(ttops_error *err);

/* For work that takes long: a line that shows how far it is, and Ctrl-C as a request to stop. */

/* Replaces the line, if standard error is a terminal and the last change was not just now. */
void cli_progress(const char *format, ...) TTOPS_PRINTF(1, 2);
void cli_clear_progress(void);
/* As cli_notices, but clears the line first. */
extern const ttops_notices cli_progress_notices;

/* From now on the first SIGINT or SIGTERM is only noted, and a second ends the program. */
void cli_defer_interrupts(void);
bool cli_is_interrupted(void);
/* If one was noted, ends the program as it would have, so that a calling script stops too. */
void cli_resume_interrupts(void);

/* Tables for people, spreadsheets and programs. */

/* In aligned columns, each line after `indent` spaces. Hashes, errors and long lists of names are cut short. */
void cli_print_table(const ttops_table *table, size_t indent);
/* RFC 4180. Text that a spreadsheet would take for a formula gets an apostrophe before it. A terminal is shown
 * control characters as escapes. */
void cli_print_csv(const ttops_table *table);

/* An answer that is put together once, and printed as text or as Markdown. Start from {0}, and add the title first. */

typedef enum {
    CLI_BLOCK_TITLE,
    CLI_BLOCK_HEADING,
    CLI_BLOCK_CAPTION, /* of the table that follows */
    CLI_BLOCK_LINE,
    CLI_BLOCK_FIELD,
    CLI_BLOCK_TABLE,
} cli_block_kind;

typedef struct {
    cli_block_kind kind;
    const char *label; /* of a field */
    ttops_buf text;
    ttops_table table;
} cli_block;

typedef TTOPS_LIST(cli_block) cli_page;

void cli_page_add(cli_page *page, cli_block_kind kind, const char *format, ...) TTOPS_PRINTF(3, 4);
void cli_page_add_field(cli_page *page, const char *label, const char *format, ...) TTOPS_PRINTF(3, 4);
void cli_page_add_table(cli_page *page, ttops_table *table); /* and takes it over */
void cli_print_page(cli_page *page, bool as_markdown);
void cli_page_free(cli_page *page);

#endif
