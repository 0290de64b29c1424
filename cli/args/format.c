#include "cli/args/args.h"
#include "cli/output/output.h"

void cli_print_rows(const cli_args *args, const ttops_table *table)
{
    ttops_buf json = {0};

    if (cli_has(args, OPT_JSON)) {
        ttops_table_put_json(&json, NULL, table);
        cli_print_json(&json);
    } else if (cli_has(args, OPT_CSV)) {
        cli_print_csv(table);
    } else {
        cli_print_table(table, 0);
    }
}
