#include "cli/output/output.h"

#include <inttypes.h>

void cli_print_finding(void *ctx, const ttops_finding *finding)
{
    const char *rule = ttops_rule_name(finding->rule);

    if (finding->position.line > 0)
        cli_line("%s:%" PRIu64 ":%" PRIu64 ": %s [%s]", finding->file, finding->position.line, finding->position.column,
                 finding->cause, rule);
    else
        cli_line("%s: %s [%s]", finding->file, finding->cause, rule);
    if (finding->path[0] != '\0')
        cli_line("  at %s", finding->path);
    cli_line("  hint: %s", finding->remedy);
}
