/* Tables of options, and the types of their values. */
#include <inttypes.h>
#include <math.h>

#include "cli/args/private.h"
#include "cli/output/output.h"

enum { MOST_DAYS = 36500 };
static const double FEWEST_SECONDS = 0.001;
static const double MOST_SECONDS = 24 * 60 * 60;

cli_args cli_parsed;

static const cli_option json_option[] = {{"json", NULL, "print JSON", CLI_FLAG(&cli_parsed.json)}, {0}};
const cli_option cli_csv_option[] = {{"csv", NULL, "print CSV", CLI_FLAG(&cli_parsed.csv)}, {0}};

const cli_option cli_markdown_option[] = {
    {"markdown", NULL, "print Markdown, such as for a CI step summary", CLI_FLAG(&cli_parsed.markdown)},
    {0},
};

const cli_option cli_out_option[] = {
    {"output", "OUT", "where to write, in place of that operand; - is standard output", CLI_TEXT(&cli_parsed.out),
     .letter = 'o'},
    {0},
};

static const cli_option database_options[] = {
    {"db", "URL",
     "a PostgreSQL URL, or 'private'; by default $TTNN_OPS_DATABASE_URL, else $NEON_CONNECTION_STRING, else private",
     CLI_TEXT(&cli_parsed.db), .is_secret = true},
    {"schema", "NAME", "the schema to use, in place of ttnn_ops", CLI_TEXT(&cli_parsed.schema)},
    {0},
};

/* As in upstream, every command tolerates --schema, so that a script can pass the same options to all. */
const cli_option cli_common_options[] = {
    {.group = json_option},
    {.group = database_options},
    {"help", NULL, "print help", CLI_FLAG(&cli_parsed.help), .letter = 'h'},
    {"version", NULL, "print the version", CLI_FLAG(&cli_parsed.version)},
    {0},
};

static void gather(cli_option_list *list, const cli_option *table, bool also_hidden)
{
    for (const cli_option *option = table; option && (option->name || option->group); option++) {
        if (list->count == CLI_MOST_OPTIONS)
            ttops_give_up("internal error: a command has too many options");
        if (option->group)
            gather(list, option->group, also_hidden);
        else if (option->help || also_hidden)
            list->items[list->count++] = option;
    }
}

cli_option_list cli_visible_options(const cli_option *table)
{
    cli_option_list list = {0};

    gather(&list, table, false);
    return list;
}

cli_option_list cli_listed_options(const cli_command *command)
{
    cli_option_list list = cli_visible_options(command->options);

    gather(&list, json_option, false);
    if (command->uses_database)
        gather(&list, database_options, false);
    return list;
}

cli_option_list cli_accepted_options(const cli_command *command)
{
    cli_option_list list = {0};

    if (command)
        gather(&list, command->options, true);
    gather(&list, cli_common_options, true);
    return list;
}

void cli_print_rows(const cli_args *args, const ttops_table *table)
{
    ttops_json_writer json = {0};

    if (args->json) {
        ttops_json_add_rows(&json, NULL, table);
        cli_print_json(&json);
    } else if (args->csv) {
        cli_print_csv(table);
    } else {
        cli_print_table(table, 0);
    }
}

/* Values */

/* Digits and a point, and perhaps `suffix` after them. */
static bool parse_decimal(const char *text, const char *suffix, double *number)
{
    char *end = NULL;

    *number = strtod(text, &end);
    return end != text && end == text + strspn(text, TTOPS_DIGITS ".") && (*end == '\0' || strcmp(end, suffix) == 0);
}

static ttops_status fill_integer(const cli_option *option, const char *text, ttops_error *err)
{
    int64_t *integer = option->to.integer;

    if (ttops_parse_integer(ttops_span_of(text), integer) && *integer >= option->least && *integer <= option->most)
        return TTOPS_OK;
    if (option->most == INT64_MAX)
        return ttops_fail(err, TTOPS_USAGE, "--%s takes a whole number from %" PRId64 " up, not '%s'", option->name,
                          option->least, text);
    return ttops_fail(err, TTOPS_USAGE, "--%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'",
                      option->name, option->least, option->most, text);
}

static ttops_status fill_amount(const cli_option *option, const char *text, ttops_error *err)
{
    static const char *const suffixes[] = {"", "K", "M", "G", "T"};
    double number = 0;

    for (size_t power = 0; power < TTOPS_COUNT(suffixes); power++) {
        if (!parse_decimal(text, suffixes[power], &number))
            continue;
        number = round(number * pow(1000, (double)power));
        if (number < 1)
            break;
        *option->to.integer = number < (double)INT64_MAX ? (int64_t)number : INT64_MAX;
        return TTOPS_OK;
    }
    return ttops_fail(err, TTOPS_USAGE, "--%s takes a number from 1 up, perhaps with K, M, G or T, not '%s'",
                      option->name, text);
}

static ttops_status fill_days(const cli_option *option, const char *text, ttops_error *err)
{
    size_t digits = strspn(text, TTOPS_DIGITS);
    int64_t unit = strcmp(text + digits, "d") == 0 ? 1 : strcmp(text + digits, "w") == 0 ? 7 : 0;
    int64_t count = 0;

    if (unit == 0 || !ttops_parse_integer((ttops_span){text, digits}, &count) || count < 1 || count > MOST_DAYS / unit)
        return ttops_fail(err, TTOPS_USAGE, "--%s takes days or weeks from 1d to %dd, such as 180d or 26w, not '%s'",
                          option->name, MOST_DAYS, text);
    *option->to.integer = count * unit;
    return TTOPS_OK;
}

static ttops_status fill_percent(const cli_option *option, const char *text, ttops_error *err)
{
    double *percent = option->to.real;

    if (!parse_decimal(text, "%", percent) || *percent > (double)option->most)
        return ttops_fail(err, TTOPS_USAGE, "--%s takes a percentage from 0 to %" PRId64 ", not '%s'", option->name,
                          option->most, text);
    if (*percent > 0 && *percent < 1 && !ttops_ends_with(text, "%"))
        ttops_notify(&cli_notices, TTOPS_WARNING, "--%s %s means %s%%; for %g%%, write %g", option->name, text, text,
                     100 * *percent, 100 * *percent);
    return TTOPS_OK;
}

static ttops_status fill_share(const cli_option *option, const char *text, ttops_error *err)
{
    char *end = NULL;
    double share = *option->to.real = strtod(text, &end);

    if (end != text && *end == '\0' && share >= 0 && share <= 1)
        return TTOPS_OK;
    ttops_error_set(err, TTOPS_USAGE, "--%s takes a share from 0 to 1, not '%s'", option->name, text);
    ttops_error_hint(err, "for 95%%, write 0.95");
    return TTOPS_USAGE;
}

static ttops_status fill_seconds(const cli_option *option, const char *text, ttops_error *err)
{
    double *seconds = option->to.real;

    if (parse_decimal(text, "s", seconds) && *seconds >= FEWEST_SECONDS && *seconds <= MOST_SECONDS)
        return TTOPS_OK;
    return ttops_fail(err, TTOPS_USAGE, "--%s takes seconds from %g to %g, not '%s'", option->name, FEWEST_SECONDS,
                      MOST_SECONDS, text);
}

ttops_status cli_fill(const cli_option *option, const char *text, ttops_error *err)
{
    switch (option->type) {
    case CLI_TYPE_FLAG:
        *option->to.flag = true;
        break;
    case CLI_TYPE_TEXT:
    case CLI_TYPE_LIST:
        *option->to.text = text;
        break;
    case CLI_TYPE_INTEGER:
        return fill_integer(option, text, err);
    case CLI_TYPE_AMOUNT:
        return fill_amount(option, text, err);
    case CLI_TYPE_DAYS:
        return fill_days(option, text, err);
    case CLI_TYPE_PERCENT:
        return fill_percent(option, text, err);
    case CLI_TYPE_SHARE:
        return fill_share(option, text, err);
    case CLI_TYPE_SECONDS:
        return fill_seconds(option, text, err);
    }
    return TTOPS_OK;
}
