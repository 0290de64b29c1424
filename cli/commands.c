#include "cli/commands.h"

#include <stdint.h>

#define FILTERS OPT_MODEL, OPT_HARDWARE, OPT_MESH, OPT_HASH

const cli_command cli_commands[] = {
    {
        .group = "Store and export",
        .name = "load",
        .operands = "[FILE...] [SHA]",
        .summary = "Store traces, all or none; loading one again changes nothing",
        .details =
            "FILE defaults to " CLI_MASTER
            ", and - is standard input. A last operand of 7 to 40 hex digits that is no file is the tt-metal commit.",
        .example = "ttops load llama.json whisper.json --sha 1a2b3c4",
        .max_operands = SIZE_MAX,
        .uses_database = true,
        .options = {OPT_SHA, OPT_DRY_RUN, OPT_MACHINE_INFO},
        .run = cli_load,
    },
    {
        .name = "reconstruct",
        .operands = "[OUT] [MODELS]",
        .summary = "Export the database, or part of it, as a trace",
        .details = "OUT defaults to " CLI_RECONSTRUCTED
                   ", and - is standard output. MODELS is a list, with commas, of parts of source files.",
        .example = "ttops reconstruct sweep.json --op matmul,linear --mesh 2x4",
        .max_operands = 2,
        .uses_database = true,
        .options = {OPT_OP, FILTERS, OPT_HASH_RECIPE},
        .run = cli_reconstruct,
    },
    {
        .name = "reconstruct-op",
        .operands = "OP [OUT]",
        .summary = "Export the configurations of one operation",
        .details = "OUT defaults to standard output.",
        .example = "ttops reconstruct-op ttnn::add add.json",
        .min_operands = 1,
        .max_operands = 2,
        .uses_database = true,
        .options = {FILTERS, OPT_HASH_RECIPE},
        .run = cli_reconstruct_op,
    },
    {
        .name = "verify",
        .operands = "[ORIGINAL [RECONSTRUCTED]]",
        .summary = "Prove that the database, or a second file, has lost nothing of a trace",
        .details =
            "ORIGINAL defaults to " CLI_MASTER
            ". One file is checked as a subset of the database; two must agree both ways, and need no database. Exits 1 if a configuration, execution, count, machine or hash differs.",
        .example = "ttops verify llama.json",
        .max_operands = 2,
        .uses_database = true,
        .options = {OPT_SUBSET},
        .run = cli_verify,
    },
    {
        .group = "Look into the database",
        .name = "show",
        .operands = "HASH",
        .summary = "Describe one configuration, with its models and runs",
        .details = "HASH is a current hash, a previous one, or an unambiguous prefix of either.",
        .example = "ttops show 84a891f3",
        .min_operands = 1,
        .max_operands = 1,
        .uses_database = true,
        .run = cli_show,
    },
    {
        .name = "query",
        .operands = "[NAME [KEY=VALUE...]]",
        .summary = "Run a named query, or list them",
        .details = "A table shows the first 12 digits of a hash; --csv and --json have all of it.",
        .example = "ttops query models-using op=matmul memory_layout=width_sharded",
        .max_operands = SIZE_MAX,
        .uses_database = true,
        .options = {OPT_CSV},
        .run = cli_query,
    },
    {
        .name = "db",
        .operands = "init|status|url|stop",
        .summary = "Set up, describe, connect to or stop the database",
        .details =
            "init creates or upgrades the schema. status starts nothing. url prints only a connection string. stop stops the private cluster, which otherwise keeps running.",
        .example = "psql \"$(ttops db url)\"",
        .min_operands = 1,
        .max_operands = 1,
        .uses_database = true,
        .run = cli_db,
    },
    {
        .group = "Look into a file, with no database",
        .name = "hash",
        .operands = "FILE",
        .summary = "Print the hash of each configuration",
        .details =
            "Each line has the operation, the computed hash, and the newest recipe that reproduces the hash recorded in the file: G1 to G5, unknown, or none.",
        .example = "ttops hash llama.json",
        .min_operands = 1,
        .max_operands = 1,
        .run = cli_hash,
    },
    {
        .name = "duplicates",
        .operands = "[FILE] [OP]",
        .summary = "List the configurations that share an identity",
        .details = "FILE defaults to " CLI_MASTER ". Duplicates do no harm to a load, which merges them.",
        .example = "ttops duplicates llama.json ttnn.add",
        .max_operands = 2,
        .run = cli_duplicates,
    },
    {
        .name = "find-lines",
        .operands = "OP I,J,... [FILE]",
        .summary = "Print the line on which each of an operation's configurations starts",
        .details = "Indices count from 0. FILE defaults to " CLI_MASTER ".",
        .example = "ttops find-lines ttnn.add 0,1,5 llama.json",
        .min_operands = 2,
        .max_operands = 3,
        .run = cli_find_lines,
    },
    {0},
};

/* As in upstream, every command tolerates --schema, so that a script can pass the same options to all. */
bool cli_command_takes(const cli_command *command, cli_option_id option)
{
    if (option == OPT_HELP || option == OPT_VERSION || option == OPT_JSON || option == OPT_DB || option == OPT_SCHEMA)
        return true;
    for (const cli_option_id *id = command->options; *id != OPT_NONE; id++)
        if (*id == option)
            return true;
    return false;
}
