/* For work that takes long: a line that shows how far it is, and Ctrl-C as a request to stop. */
#ifndef TTOPS_CLI_OUTPUT_PROGRESS_H
#define TTOPS_CLI_OUTPUT_PROGRESS_H

#include <stdbool.h>

#include "base/error.h"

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

#endif
