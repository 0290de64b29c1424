/* What an existing file holds, told from its content and never from its name. */
#ifndef TTOPS_CLI_OPERANDS_FILE_KIND_H
#define TTOPS_CLI_OPERANDS_FILE_KIND_H

#include <stdbool.h>

#include "base/error.h"

typedef enum {
    CLI_FILE_BLANK,
    CLI_FILE_TRACE,
    CLI_FILE_RESULTS,
    CLI_FILE_MANIFEST,
    CLI_FILE_IDS,
    CLI_FILE_PAGE,
    CLI_FILE_VALIDATION,
    CLI_FILE_OTHER,
} cli_file_kind;

typedef struct {
    cli_file_kind kind;
    bool is_export; /* a trace with an export's totals, and without the time that a tracer adds to them */
} cli_file_content;

/* Reads no further than it must, so a damaged file has the kind of its beginning. Fails if it cannot be read. */
ttops_status cli_identify_file(const char *path, cli_file_content *content, ttops_error *err);
/* Such as "a trace". */
const char *cli_file_kind_name(cli_file_kind kind);

#endif
