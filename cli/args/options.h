/* Every option of every command, and the parsed command line. */
#ifndef TTOPS_CLI_ARGS_OPTIONS_H
#define TTOPS_CLI_ARGS_OPTIONS_H

#include "base/arena.h"
#include "base/list.h"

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

static inline bool cli_has(const cli_args *args, cli_option_id option)
{
    return args->values[option] != NULL;
}

static inline const char *cli_operand(const cli_args *args, size_t index, const char *otherwise)
{
    return index < args->count ? args->operands[index] : otherwise;
}

#endif
