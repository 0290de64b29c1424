/* The command line. */
#ifndef TTOPS_CLI_ARGS_ARGS_H
#define TTOPS_CLI_ARGS_ARGS_H

#include <stdint.h>

#include "base/arena.h"
#include "base/formats/formats.h"
#include "base/list.h"

/*
 * Every option of every command, and the parsed command line.
 */

typedef enum {
    OPT_NONE, /* ends a command's list */
    OPT_ACTIVE,
    OPT_ALL,
    OPT_ALLOW_TEST_FAILURES,
    OPT_BACKEND,
    OPT_BASELINE,
    OPT_BRANCH,
    OPT_CONTENTS,
    OPT_COVER,
    OPT_CSV,
    OPT_DB,
    OPT_DEBUG,
    OPT_DRY_RUN,
    OPT_EMIT_ID_FILE,
    OPT_EXPECTED,
    OPT_FABRIC_IMAGE,
    OPT_FAILING,
    OPT_FAIL_ON_REGRESSION,
    OPT_FIRMWARE,
    OPT_FROM_TT_SMI,
    OPT_HARDWARE,
    OPT_HASH,
    OPT_HASH_RECIPE,
    OPT_HELP,
    OPT_HF_MODEL,
    OPT_IGNORE_CATEGORIES,
    OPT_INCLUDE_FAILED,
    OPT_INTERVAL,
    OPT_JSON,
    OPT_KEEP,
    OPT_KERNEL,
    OPT_LIMIT,
    OPT_LIMIT_OF_RUN,
    OPT_LOAD,
    OPT_MACHINE_INFO,
    OPT_MACHINE_INFO_ONLY,
    OPT_MACHINE_OF_RUN,
    OPT_MANIFEST,
    OPT_MARKDOWN,
    OPT_MASTER_TRACE,
    OPT_MAX_MACS,
    OPT_MAX_MEMORY,
    OPT_MESH,
    OPT_MESH_SHAPE,
    OPT_MIN_COVERAGE,
    OPT_MODEL,
    OPT_MODELS_FILTER,
    OPT_MODEL_ID,
    OPT_MODEL_NAME,
    OPT_NAMES,
    OPT_OP,
    OPT_OUT,
    OPT_OUTPUT,
    OPT_OUTPUT_DIR,
    OPT_OUTPUT_REPORT,
    OPT_PASS_THRESHOLD,
    OPT_PLAN,
    OPT_REPEAT,
    OPT_RUN,
    OPT_RUN_TO_WRITE,
    OPT_SAMPLES,
    OPT_SCHEMA,
    OPT_SCOPE,
    OPT_SECTION,
    OPT_SEED,
    OPT_SHA,
    OPT_SLOWDOWN,
    OPT_SOURCE_FILE,
    OPT_STORE,
    OPT_STRICT,
    OPT_SUBSET,
    OPT_SWEEP_TRACE,
    OPT_SYSROOT,
    OPT_TEMPLATE,
    OPT_THREADS,
    OPT_TIMEOUT,
    OPT_UNTESTED,
    OPT_VERSION,
    OPT_WATCH,
    OPT_YES,
    OPT_COUNT,
} cli_option_id;

typedef struct {
    const char *name;  /* without the dashes */
    const char *value; /* what help calls its value; NULL for a flag */
    const char *help;
    char letter;       /* its short form, if any */
    bool is_list;      /* giving it again adds to a list with commas */
    const char *alias; /* a second name, if any */
} cli_option;

/* Two may share a name, if no command takes both. */
extern const cli_option cli_options[OPT_COUNT];

typedef struct cli_command cli_command;

/* Start from {0}. */
typedef struct {
    const cli_command *command; /* NULL if none was named */
    const char *const *operands;
    size_t count;
    const char *const *passed; /* for a command that passes words on: those that are not its own, in order */
    size_t passed_count;
    const char *values[OPT_COUNT]; /* NULL when not given; a flag's is "" */
    ttops_arena arena;
} cli_args;

/* Options may stand before or after the command and its operands; "--" ends them. */
ttops_status cli_parse(int argc, char **argv, cli_args *args, ttops_error *err);

/* As text, --csv or --json. */
void cli_print_rows(const cli_args *args, const ttops_table *table);

static inline bool cli_has(const cli_args *args, cli_option_id option)
{
    return args->values[option] != NULL;
}

static inline const char *cli_operand(const cli_args *args, size_t index, const char *otherwise)
{
    return index < args->count ? args->operands[index] : otherwise;
}

/*
 * The command table, which drives dispatch and help.
 */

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

/*
 * Options whose values are numbers. Each function leaves the number alone if the option was not given.
 */

ttops_status cli_integer(const cli_args *args, cli_option_id option, int64_t least, int64_t most, int64_t *integer,
                         ttops_error *err);
/* From 1 up. K, M, G and T after it are the powers of 1000, as in 1.5G. */
ttops_status cli_amount(const cli_args *args, cli_option_id option, int64_t *amount, ttops_error *err);
/* From 0 to `most`, with or without the sign. */
ttops_status cli_percent(const cli_args *args, cli_option_id option, double most, double *percent, ttops_error *err);
/* Whole days or weeks, as in 180d or 26w; the unit is needed. */
ttops_status cli_days(const cli_args *args, cli_option_id option, int64_t *days, ttops_error *err);
/* From a millisecond to a day. */
ttops_status cli_seconds(const cli_args *args, cli_option_id option, double *seconds, ttops_error *err);

#endif
