/* What `show` says of a hash and of a finding alike. */
#ifndef TTOPS_CLI_STORE_SHOW_H
#define TTOPS_CLI_STORE_SHOW_H

#include "cli/database/database.h"

ttops_status cli_show_finding(const cli_args *args, const char *id, ttops_db *db, ttops_error *err);

/* Each prints nothing if there are no rows. */
void cli_print_section(const char *title, const ttops_table *table);
/* Attempts, with their durations in units. With a `metric`, its value stands in place of the duration. */
void cli_print_attempts(const char *title, const ttops_table *attempts, const char *metric);

/* The whole error, the nearest configuration and the commands. */
void cli_print_triage(const ttops_triage *triage, const char *title_of_nearest);
void cli_add_triage(ttops_json_writer *json, const ttops_triage *triage);

#endif
