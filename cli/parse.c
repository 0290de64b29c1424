#include "base/buf.h"
#include "base/text.h"
#include "cli/commands.h"

static bool is_spelled(cli_option_id id, const char *word)
{
    if (word[1] == '-')
        return ttops_span_is((ttops_span){word + 2, strcspn(word + 2, "=")}, cli_options[id].name);
    return word[1] == cli_options[id].letter && word[2] == '\0';
}

/* Of two options with one name, the command's own. */
static cli_option_id find_option(const cli_command *command, const char *word)
{
    cli_option_id found = OPT_NONE;

    for (cli_option_id id = OPT_NONE + 1; id < OPT_COUNT; id++)
        if (is_spelled(id, word) && (found == OPT_NONE || (command && cli_command_takes(command, id))))
            found = id;
    return found;
}

static ttops_status fail_unknown_option(cli_args *args, const char *word, ttops_error *err)
{
    const char *name = word + strspn(word, "-");
    ttops_suggestion suggestion = {.typed = ttops_arena_copy(&args->arena, name, strcspn(name, "="))};

    for (cli_option_id id = OPT_NONE + 1; suggestion.typed && id < OPT_COUNT; id++)
        if (!args->command || cli_command_takes(args->command, id))
            ttops_suggestion_offer(&suggestion, cli_options[id].name);
    ttops_error_set(err, TTOPS_USAGE, "unknown option '%.*s'", (int)strcspn(word, "="), word);
    if (suggestion.best)
        ttops_error_hint(err, "did you mean '--%s'?", suggestion.best);
    else
        ttops_error_hint(err, "see 'ttops %s --help'", args->command ? args->command->name : "COMMAND");
    return TTOPS_USAGE;
}

static ttops_status set_value(cli_args *args, cli_option_id id, const char *value, ttops_error *err)
{
    ttops_buf list = {0};

    if (!args->values[id] || strcmp(args->values[id], value) == 0) {
        args->values[id] = value;
        return TTOPS_OK;
    }
    if (!cli_options[id].is_list)
        return ttops_fail(err, TTOPS_USAGE, "--%s is given twice", cli_options[id].name);

    ttops_buf_printf(&list, "%s,%s", args->values[id], value);
    args->values[id] = list.failed ? NULL : ttops_arena_text(&args->arena, ttops_buf_text(&list));
    ttops_buf_free(&list);
    return args->values[id] ? TTOPS_OK : ttops_fail_memory(err);
}

/* Takes the option at argv[*index], and moves on to its value if that is the next word. */
static ttops_status take_option(cli_args *args, char **argv, int *index, ttops_error *err)
{
    const char *word = argv[*index];
    const char *equals = strchr(word, '=');
    cli_option_id id = find_option(args->command, word);
    const cli_option *option = &cli_options[id];

    if (id == OPT_NONE)
        return fail_unknown_option(args, word, err);
    if (!option->value)
        return equals ? ttops_fail(err, TTOPS_USAGE, "--%s takes no value", option->name)
                      : set_value(args, id, "", err);
    if (equals)
        return set_value(args, id, equals + 1, err);
    if (!argv[*index + 1] || ttops_starts_with(argv[*index + 1], "--"))
        return ttops_fail(err, TTOPS_USAGE, "--%s needs a value: --%s %s", option->name, option->name, option->value);
    return set_value(args, id, argv[++*index], err);
}

static ttops_status take_command(cli_args *args, const char *word, ttops_error *err)
{
    ttops_suggestion suggestion = {.typed = word};

    if (strcmp(word, "help") == 0)
        return set_value(args, OPT_HELP, "", err);
    for (const cli_listing *row = cli_commands; row->command; row++) {
        if (strcmp(row->command->name, word) == 0) {
            args->command = row->command;
            return TTOPS_OK;
        }
        ttops_suggestion_offer(&suggestion, row->command->name);
    }
    ttops_error_set(err, TTOPS_USAGE, "unknown command '%s'", word);
    ttops_suggestion_hint(&suggestion, "'ttops --help' lists them", err);
    return TTOPS_USAGE;
}

static ttops_status check_against_command(const cli_args *args, ttops_error *err)
{
    const cli_command *command = args->command;

    for (cli_option_id id = OPT_NONE + 1; id < OPT_COUNT; id++) {
        if (cli_has(args, id) && !cli_command_takes(command, id)) {
            ttops_error_set(err, TTOPS_USAGE, "%s does not take --%s", command->name, cli_options[id].name);
            ttops_error_hint(err, "see 'ttops %s --help'", command->name);
            return TTOPS_USAGE;
        }
    }
    if (cli_has(args, OPT_JSON) + cli_has(args, OPT_CSV) + cli_has(args, OPT_MARKDOWN) > 1)
        return ttops_fail(err, TTOPS_USAGE, "choose one output format");
    if (args->count >= command->min_operands && args->count <= command->max_operands)
        return TTOPS_OK;
    ttops_error_set(err, TTOPS_USAGE, "too %s operands for %s", args->count < command->min_operands ? "few" : "many",
                    command->name);
    ttops_error_hint(err, "usage: ttops %s %s", command->name, command->operands);
    return TTOPS_USAGE;
}

ttops_status cli_parse(int argc, char **argv, cli_args *args, ttops_error *err)
{
    const char **operands = ttops_arena_alloc(&args->arena, (size_t)argc * sizeof *operands);
    ttops_status status = operands ? TTOPS_OK : ttops_fail_memory(err);
    bool options_ended = false;

    args->operands = operands;
    for (int i = 1; status == TTOPS_OK && i < argc; i++) {
        if (!options_ended && strcmp(argv[i], "--") == 0)
            options_ended = true;
        else if (!options_ended && argv[i][0] == '-' && argv[i][1] != '\0')
            status = take_option(args, argv, &i, err);
        else if (!args->command)
            status = take_command(args, argv[i], err);
        else
            operands[args->count++] = argv[i];
    }
    if (status != TTOPS_OK || !args->command || cli_has(args, OPT_HELP) || cli_has(args, OPT_VERSION))
        return status;
    return check_against_command(args, err);
}
