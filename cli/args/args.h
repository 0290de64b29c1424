/* Commands, their options, and the command line. */
#ifndef TTOPS_CLI_ARGS_ARGS_H
#define TTOPS_CLI_ARGS_ARGS_H

#include "base/formats/formats.h"

/* Options. As in git, a command has a table of them, and each fills a variable, which holds the default until then. */

typedef enum {
    CLI_TYPE_FLAG,
    CLI_TYPE_TEXT,
    CLI_TYPE_LIST,    /* text with commas, which giving it again adds to */
    CLI_TYPE_INTEGER, /* from `least` to `most` */
    CLI_TYPE_AMOUNT,  /* from 1 up; K, M, G and T after it are the powers of 1000, as in 1.5G */
    CLI_TYPE_DAYS,    /* as in 180d or 26w */
    CLI_TYPE_PERCENT, /* from 0 to `most`, with or without the sign */
    CLI_TYPE_SHARE,   /* from 0 to 1 */
    CLI_TYPE_SECONDS, /* from a millisecond to a day */
} cli_option_type;

/* Each gives an option its type, and a variable that the compiler can check against it. */
#define CLI_FLAG(variable) .type = CLI_TYPE_FLAG, .to.flag = (variable)
#define CLI_TEXT(variable) .type = CLI_TYPE_TEXT, .to.text = (variable)
#define CLI_LIST(variable) .type = CLI_TYPE_LIST, .to.text = (variable)
#define CLI_INTEGER(variable, low, high) \
    .type = CLI_TYPE_INTEGER, .to.integer = (variable), .least = (low), .most = (high)
#define CLI_AMOUNT(variable) .type = CLI_TYPE_AMOUNT, .to.integer = (variable)
#define CLI_DAYS(variable) .type = CLI_TYPE_DAYS, .to.integer = (variable)
#define CLI_PERCENT(variable, high) .type = CLI_TYPE_PERCENT, .to.real = (variable), .most = (high)
#define CLI_SHARE(variable) .type = CLI_TYPE_SHARE, .to.real = (variable)
#define CLI_SECONDS(variable) .type = CLI_TYPE_SECONDS, .to.real = (variable)

/* A table ends with {0}. */
typedef struct cli_option {
    const char *name;  /* without the dashes */
    const char *value; /* what help calls its value; NULL for a flag */
    const char *help;  /* NULL keeps it out of help, the man page and completion */
    union {
        bool *flag;
        const char **text;
        int64_t *integer;
        double *real;
    } to;
    int64_t least, most;
    cli_option_type type;
    char letter;                    /* its short form, if any */
    bool is_secret;                 /* its value is hidden from ps */
    bool is_input;                  /* it names a file that no output may replace */
    const char *alias;              /* a second name, if any */
    const char *needs;              /* the name of an option that it goes with */
    const char *excludes[3];        /* and of those that it does not */
    const struct cli_option *group; /* in place of all the above: a shared table */
} cli_option;

/* Every command takes the first. The others are groups to choose from. All fill cli_args. */
extern const cli_option cli_common_options[];
extern const cli_option cli_csv_option[], cli_markdown_option[];
extern const cli_option cli_out_option[]; /* -o, in place of an operand */

/* Commands. */

#define CLI_MASTER "model_tracer/traced_operations/ttnn_operations_master.json"

typedef struct cli_args cli_args;

typedef struct {
    const char *name, *operands, *summary;
    const char *details, *example;
    size_t min_operands, max_operands;
    bool uses_database;
    bool passes_words_on;      /* options that it does not take, and operands past the most, are no error */
    const cli_option *options; /* besides the common ones; may be NULL */
    /* With TTOPS_UNMET it has printed its findings, and leaves `err` alone. */
    ttops_status (*run)(const cli_args *args, ttops_error *err);
} cli_command;

typedef struct {
    const cli_command *command;
    const char *heading; /* on the first of a group */
} cli_listing;

extern const cli_listing cli_commands[]; /* ends with a null command */

enum { CLI_MOST_OPTIONS = 64 }; /* of one command */

typedef struct {
    const cli_option *items[CLI_MOST_OPTIONS];
    size_t count;
} cli_option_list;

/* Those of a table and its groups that have help. */
cli_option_list cli_visible_options(const cli_option *table);
/* Those that a command has a use for, as its help lists them. */
cli_option_list cli_listed_options(const cli_command *command);
/* Of one command, or for NULL the list of all. */
void cli_print_help(const cli_command *command);

/* The command line. */

typedef struct {
    const cli_option *option;
    const char *text; /* a flag's is "" */
} cli_setting;

struct cli_args {
    const cli_command *command; /* NULL if none was named */
    const char **operands;
    size_t count;
    const char **passed; /* for a command that passes words on: those that are not its own, in order */
    size_t passed_count;
    cli_setting *settings; /* one for each option that was given */
    size_t setting_count;

    bool help, version, json, csv, markdown;
    const char *db, *schema, *out;
    ttops_arena *arena; /* for what may last as long as the command */
};

/* Fills the options' variables, so call it once. Options may stand before or after the command and its operands;
 * "--" ends them. */
ttops_status cli_parse(int argc, char **argv, ttops_arena *arena, const cli_args **args, ttops_error *err);

static inline const char *cli_operand(const cli_args *args, size_t index, const char *otherwise)
{
    return index < args->count ? args->operands[index] : otherwise;
}

/* An option of the table that was given, or NULL. */
const cli_option *cli_any_given(const cli_args *args, const cli_option *table);

/* Each gives a recorded failure its hint, and returns its status. */
ttops_status cli_refer_to_help(const cli_args *args, ttops_error *err);
ttops_status cli_refer_to_usage(const cli_args *args, ttops_error *err);

/* As text, --csv or --json. */
void cli_print_rows(const cli_args *args, const ttops_table *table);

#endif
