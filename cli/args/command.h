/* The command table, which drives dispatch and help. */
#ifndef TTOPS_CLI_ARGS_COMMAND_H
#define TTOPS_CLI_ARGS_COMMAND_H

#include "cli/args/options.h"
#include "loader/db/db.h"

#define CLI_MASTER "model_tracer/traced_operations/ttnn_operations_master.json"
#define CLI_RECONSTRUCTED "ttnn_operations_reconstructed.json"
#define CLI_FILTERS OPT_MODEL, OPT_HARDWARE, OPT_MESH, OPT_HASH

/* A command that returns TTOPS_UNMET has printed its findings, and leaves `err` alone. */
typedef ttops_status cli_run_fn(const cli_args *args, ttops_error *err);

struct cli_command {
    const char *name, *operands, *summary;
    const char *details, *example;
    size_t min_operands, max_operands;
    bool uses_database;
    bool passes_words_on;      /* options that it does not take, and operands past the most, are no error */
    cli_option_id options[24]; /* besides those that every command takes */
    cli_run_fn *run;
};

typedef struct {
    const cli_command *command;
    const char *heading; /* on the first of a group */
} cli_listing;

extern const cli_listing cli_commands[]; /* ends with a null command */

extern const cli_option_id cli_common_options[]; /* ends with OPT_NONE */

bool cli_command_takes(const cli_command *command, cli_option_id option);

typedef struct {
    cli_option_id ids[OPT_COUNT]; /* ends with OPT_NONE */
} cli_option_list;

/* Those that a command has a use for, as its help lists them. */
cli_option_list cli_listed_options(const cli_command *command);

/* The database that the options name. Begin a transaction on it, or have the second function do both. */
ttops_status cli_open_db(const cli_args *args, ttops_db **db, ttops_error *err);
ttops_status cli_begin(const cli_args *args, ttops_db_access access, ttops_db **db, ttops_error *err);
/* The line, or the JSON members, with which a write says where it went. */
void cli_print_database(const ttops_db *db);
void cli_put_database(ttops_buf *json, const ttops_db *db);

#endif
