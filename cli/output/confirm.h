/* Asks before something is deleted. */
#ifndef TTOPS_CLI_OUTPUT_CONFIRM_H
#define TTOPS_CLI_OUTPUT_CONFIRM_H

#include "base/error.h"

/* The answer may come from a pipe, as in upstream. TTOPS_UNMET is a no. */
ttops_status cli_confirm(ttops_error *err, const char *question, ...) TTOPS_PRINTF(2, 3);
/* For when what is found at the moment of deleting is more than the preview showed. */
ttops_status cli_fail_more_than_agreed(ttops_error *err);

#endif
