/* What load and import say that they stored. */
#ifndef TTOPS_CLI_STORE_LOAD_REPORT_H
#define TTOPS_CLI_STORE_LOAD_REPORT_H

#include "loader/store/store.h"

void cli_print_load(const char *verb, const char *const *paths, size_t path_count, const ttops_load_summary *summary);
/* The same as JSON members. */
void cli_put_load(ttops_buf *json, const ttops_load_summary *summary);

#endif
