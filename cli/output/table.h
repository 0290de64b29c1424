/* Tables for people, spreadsheets and programs. */
#ifndef TTOPS_CLI_OUTPUT_TABLE_H
#define TTOPS_CLI_OUTPUT_TABLE_H

#include "base/formats/table.h"
#include "cli/args/options.h"

/* In aligned columns, each line after `indent` spaces. Hashes, errors and long lists of names are cut short. */
void cli_print_table(const ttops_table *table, size_t indent);
/* The same cells, in GitHub's Markdown. */
void cli_print_markdown_table(const ttops_table *table);
/* RFC 4180. Text that a spreadsheet would take for a formula gets an apostrophe before it. A terminal is shown
 * control characters as escapes. */
void cli_print_csv(const ttops_table *table);
/* As text, --csv or --json. */
void cli_print_rows(const cli_args *args, const ttops_table *table);

/* Appends a cell as people read it, not yet made safe. */
void cli_add_readable_cell(ttops_buf *out, const ttops_column *column, const char *cell);

#endif
