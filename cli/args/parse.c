#include "base/buf.h"
#include "base/text.h"
#include "cli/args/args.h"

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] != '\0';
}

static bool is_spelled(cli_option_id id, const char *word)
{
    const cli_option *option = &cli_options[id];
    ttops_span name = {word + 2, strcspn(word + 2, "=")};

    if (word[1] == '-')
        return ttops_span_is(name, option->name) || (option->alias && ttops_span_is(name, option->alias));
    return word[1] == option->letter && word[2] == '\0';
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

static const cli_command *find_command(const char *word)
{
    const cli_listing *row = cli_commands;

    while (row->command && strcmp(row->command->name, word) != 0)
        row++;
    return row->command;
}

/* How many words after the option at words[0] are its value, or more of it. An unquoted list such as "a, b" arrives in
 * several, which meet at commas. */
static int count_value_words(const cli_option *option, char *const *words)
{
    int count = option->value && !strchr(words[0], '=') && words[1] ? 1 : 0;

    while (option->is_list && words[count + 1] && !is_option(words[count + 1]) &&
           (ttops_ends_with(words[count], ",") || words[count + 1][0] == ','))
        count++;
    return count;
}

/* Whether argv[index] is the first word that is no option or value, when they are read as `command` takes them. */
static bool stands_as_command(const cli_command *command, char **argv, int index)
{
    int next = 1;

    while (next < index && is_option(argv[next]))
        next += 1 + count_value_words(&cli_options[find_option(command, argv[next])], argv + next);
    return next == index;
}

/* The options before the command word cannot be read without knowing it. The last word that can be the command is,
 * since in "--machine-info probe load" the first is a value. */
static const cli_command *foresee_command(int argc, char **argv)
{
    for (int i = argc - 1; i > 0; i--) {
        const cli_command *command = find_command(argv[i]);
        if (command && stands_as_command(command, argv, i))
            return command;
    }
    return NULL;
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

/* A copy of `start` and then `count` words; NULL if memory has run out. */
static const char *join_words(ttops_arena *arena, const char *start, char *const *words, int count)
{
    ttops_buf joined = {0};

    ttops_buf_add_text(&joined, start);
    for (int i = 0; i < count; i++)
        ttops_buf_add_text(&joined, words[i]);

    const char *copy = ttops_arena_text(arena, ttops_buf_text(&joined));
    bool failed = joined.failed;
    ttops_buf_free(&joined);
    return failed ? NULL : copy;
}

/* Takes the option at argv[*index], and moves on to the last word of its value. */
static ttops_status take_option(cli_args *args, cli_option_id id, char **argv, int *index, ttops_error *err)
{
    char **words = argv + *index;
    char *equals = strchr(words[0], '=');
    const cli_option *option = &cli_options[id];

    if (id == OPT_NONE)
        return fail_unknown_option(args, words[0], err);
    if (!option->value)
        return equals ? ttops_fail(err, TTOPS_USAGE, "--%s takes no value", option->name)
                      : set_value(args, id, "", err);
    if (!equals && (!words[1] || ttops_starts_with(words[1], "--")))
        return ttops_fail(err, TTOPS_USAGE, "--%s needs a value: --%s %s", option->name, option->name, option->value);

    int count = count_value_words(option, words);
    const char *value = join_words(&args->arena, equals ? equals + 1 : "", words + 1, count);
    *index += count;
    if (id == OPT_DB) {
        /* Every user can read argv, in ps. All of the value goes, since libpq takes a password in many spellings. */
        char *shown = equals ? equals + 1 : words[1];
        memset(shown, '*', strlen(shown));
    }
    return value ? set_value(args, id, value, err) : ttops_fail_memory(err);
}

static ttops_status take_command(cli_args *args, const char *word, ttops_error *err)
{
    ttops_suggestion suggestion = {.typed = word};

    if (strcmp(word, "help") == 0)
        return set_value(args, OPT_HELP, "", err);
    args->command = find_command(word);
    if (args->command)
        return TTOPS_OK;
    for (const cli_listing *row = cli_commands; row->command; row++)
        ttops_suggestion_offer(&suggestion, row->command->name);
    ttops_error_set(err, TTOPS_USAGE, "unknown command '%s'", word);
    ttops_suggestion_hint(&suggestion, "'ttops --help' lists them", err);
    return TTOPS_USAGE;
}

static ttops_status check_against_command(const cli_args *args, ttops_error *err)
{
    const cli_command *command = args->command;
    bool too_few = args->count < command->min_operands;

    for (cli_option_id id = OPT_NONE + 1; id < OPT_COUNT; id++) {
        if (cli_has(args, id) && !cli_command_takes(command, id)) {
            ttops_error_set(err, TTOPS_USAGE, "%s does not take --%s", command->name, cli_options[id].name);
            ttops_error_hint(err, "see 'ttops %s --help'", command->name);
            return TTOPS_USAGE;
        }
    }
    if (cli_has(args, OPT_JSON) + cli_has(args, OPT_CSV) + cli_has(args, OPT_MARKDOWN) > 1)
        return ttops_fail(err, TTOPS_USAGE, "choose one output format");
    if (!too_few && args->count + cli_has(args, OPT_OUT) <= command->max_operands)
        return TTOPS_OK;
    ttops_error_set(err, TTOPS_USAGE, "too %s operands for %s", too_few ? "few" : "many", command->name);
    ttops_error_hint(err, "usage: ttops %s %s", command->name, command->operands);
    return TTOPS_USAGE;
}

ttops_status cli_parse(int argc, char **argv, cli_args *args, ttops_error *err)
{
    const char **operands = ttops_arena_alloc(&args->arena, (size_t)argc * sizeof *operands);
    const char **passed = ttops_arena_alloc(&args->arena, (size_t)argc * sizeof *passed);
    const cli_command *foreseen = foresee_command(argc, argv);
    ttops_status status = operands && passed ? TTOPS_OK : ttops_fail_memory(err);
    bool options_ended = false;

    args->operands = operands;
    args->passed = passed;
    for (int i = 1; status == TTOPS_OK && i < argc; i++) {
        const cli_command *command = args->command;
        bool names_option = !options_ended && is_option(argv[i]);
        cli_option_id id = names_option ? find_option(command ? command : foreseen, argv[i]) : OPT_NONE;

        if (names_option && strcmp(argv[i], "--") == 0)
            options_ended = true;
        else if (command && command->passes_words_on &&
                 (names_option ? !cli_command_takes(command, id) : args->count == command->max_operands))
            passed[args->passed_count++] = argv[i];
        else if (names_option)
            status = take_option(args, id, argv, &i, err);
        else if (!command)
            status = take_command(args, argv[i], err);
        else
            operands[args->count++] = argv[i];
    }
    if (status != TTOPS_OK || !args->command || cli_has(args, OPT_HELP) || cli_has(args, OPT_VERSION))
        return status;
    return check_against_command(args, err);
}
