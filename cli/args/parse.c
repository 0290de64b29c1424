/* Reads the command line. getopt_long is shown one option at a time, since which table applies depends on a word
 * among them, and a word that `trace` does not know must reach the model whole. */
#include <getopt.h>

#include "cli/args/private.h"

enum { FIRST_LONG_CODE = 256 }; /* past every letter */

typedef struct {
    const cli_option *option; /* NULL if there is none of that name */
    char *value;              /* in argv; NULL if it has none */
    int words;                /* that the two take */
} match;

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] != '\0';
}

/* getopt_long also takes abbreviations, which each new option could break, and would make "-o=x" write to "=x". */
static bool is_spelled_out(const cli_option *option, const char *word)
{
    ttops_span name = {word + 2, strcspn(word + 2, "=")};

    if (word[1] != '-')
        return option->value ? word[2] != '=' : word[2] == '\0';
    return ttops_span_is(name, option->name) || (option->alias && ttops_span_is(name, option->alias));
}

/* Reads the option at words[0] as `command` does. */
static match match_own(const cli_command *command, char *const *words)
{
    cli_option_list options = cli_accepted_options(command);
    struct option names[2 * CLI_MOST_OPTIONS + 1] = {0};
    char letters[2 * CLI_MOST_OPTIONS + sizeof "+:"] = "+:";
    struct option *name = names;
    char *letter = letters + strlen(letters);

    for (size_t i = 0; i < options.count; i++) {
        const cli_option *option = options.items[i];
        int takes = option->value ? required_argument : no_argument;

        *name++ = (struct option){option->name, takes, NULL, FIRST_LONG_CODE + (int)i};
        if (option->alias)
            *name++ = (struct option){option->alias, takes, NULL, FIRST_LONG_CODE + (int)i};
        if (option->letter)
            *letter++ = option->letter;
        if (option->letter && option->value)
            *letter++ = ':';
    }

    bool may_be_value = words[1] && !ttops_starts_with(words[1], "--");
    optind = 0; /* starts afresh; the word before stands for the program's name */
    int code = getopt_long(may_be_value ? 3 : 2, words - 1, letters, names, NULL);
    if (code == '?' || code == ':') /* with a value that is missing or unwanted, it still tells which option */
        code = optopt;
    for (size_t i = 0; i < options.count; i++) {
        const cli_option *option = options.items[i];
        if ((code == FIRST_LONG_CODE + (int)i || (code && code == option->letter)) && is_spelled_out(option, words[0]))
            return (match){option, optarg, optind - 1};
    }
    return (match){.words = 1};
}

/* Another command's option is read too, so that the message can say that this one does not take it. */
static match match_any(const cli_command *command, char *const *words)
{
    match found = match_own(command, words);

    for (const cli_listing *row = cli_commands; !found.option && row->command; row++)
        found = match_own(row->command, words);
    return found;
}

/* An unquoted list such as "a, b" arrives in several words, which meet at commas. */
static int count_words(match found, char *const *words)
{
    int count = found.words;

    while (found.option && found.option->type == CLI_TYPE_LIST && words[count] && !is_option(words[count]) &&
           (ttops_ends_with(words[count - 1], ",") || words[count][0] == ','))
        count++;
    return count;
}

static const cli_command *find_command(const char *word)
{
    const cli_listing *row = cli_commands;

    while (row->command && strcmp(row->command->name, word) != 0)
        row++;
    return row->command;
}

/* The options before the command word cannot be read without knowing it. It is the last word that has only options
 * and their values before it, since in "--machine-info probe load" the first that could be is a value. */
static const cli_command *foresee_command(int argc, char **argv)
{
    for (int i = argc - 1; i > 0; i--) {
        const cli_command *command = find_command(argv[i]);
        int next = 1;

        while (command && next < i && is_option(argv[next]))
            next += count_words(match_any(command, argv + next), argv + next);
        if (command && next == i)
            return command;
    }
    return NULL;
}

ttops_status cli_refer_to_help(const cli_args *args, ttops_error *err)
{
    ttops_error_hint(err, "see 'ttops %s --help'", args->command ? args->command->name : "COMMAND");
    return err->status;
}

ttops_status cli_refer_to_usage(const cli_args *args, ttops_error *err)
{
    ttops_error_hint(err, "usage: ttops %s %s", args->command->name, args->command->operands);
    return err->status;
}

static ttops_status fail_unknown_option(const cli_args *args, const char *word, ttops_error *err)
{
    const char *name = word + strspn(word, "-");
    ttops_suggestion suggestion = {.typed = ttops_arena_copy(args->arena, name, strcspn(name, "="))};

    for (const cli_listing *row = cli_commands; row->command; row++) {
        cli_option_list options = cli_accepted_options(row->command);
        for (size_t i = 0; (!args->command || args->command == row->command) && i < options.count; i++)
            ttops_suggestion_offer(&suggestion, options.items[i]->name);
    }
    ttops_error_set(err, TTOPS_USAGE, "unknown option '%.*s'", (int)strcspn(word, "="), word);
    if (!suggestion.best)
        return cli_refer_to_help(args, err);
    ttops_error_hint(err, "did you mean '--%s'?", suggestion.best);
    return TTOPS_USAGE;
}

static cli_setting *find_setting(const cli_args *args, const char *name)
{
    for (size_t i = 0; i < args->setting_count; i++)
        if (strcmp(args->settings[i].option->name, name) == 0)
            return &args->settings[i];
    return NULL;
}

const cli_option *cli_any_given(const cli_args *args, const cli_option *table)
{
    cli_option_list options = cli_visible_options(table);

    for (size_t i = 0; i < options.count; i++)
        if (find_setting(args, options.items[i]->name))
            return options.items[i];
    return NULL;
}

static ttops_status add_setting(cli_args *args, const cli_option *option, const char *text, ttops_error *err)
{
    cli_setting *earlier = find_setting(args, option->name);

    if (!earlier)
        args->settings[args->setting_count++] = (cli_setting){option, text};
    else if (strcmp(earlier->text, text) != 0 && option->type == CLI_TYPE_LIST)
        earlier->text = ttops_arena_printf(args->arena, "%s,%s", earlier->text, text);
    else if (strcmp(earlier->text, text) != 0)
        return ttops_fail(err, TTOPS_USAGE, "--%s is given twice", option->name);
    return TTOPS_OK;
}

/* Takes the option at argv[*index], and moves on to the last word of its value. */
static ttops_status take_option(cli_args *args, const cli_command *command, char **argv, int *index, ttops_error *err)
{
    char **words = argv + *index;
    match found = match_any(command, words);
    const cli_option *option = found.option;
    int count = count_words(found, words);

    if (!option)
        return fail_unknown_option(args, words[0], err);
    if (!option->value && strchr(words[0], '='))
        return ttops_fail(err, TTOPS_USAGE, "--%s takes no value", option->name);
    if (option->value && !found.value)
        return ttops_fail(err, TTOPS_USAGE, "--%s needs a value: --%s %s", option->name, option->name, option->value);

    const char *text = found.value ? ttops_arena_text(args->arena, found.value) : "";
    for (int i = found.words; i < count; i++)
        text = ttops_arena_printf(args->arena, "%s%s", text, words[i]);
    *index += count - 1;
    /* Every user can read argv, in ps. All of the value goes, since libpq takes a password in many spellings. */
    if (option->is_secret && found.value)
        memset(found.value, '*', strlen(found.value));
    return add_setting(args, option, text, err);
}

static ttops_status take_command(cli_args *args, const char *word, ttops_error *err)
{
    ttops_suggestion suggestion = {.typed = word};

    args->command = find_command(word);
    args->help |= strcmp(word, "help") == 0;
    if (args->command || strcmp(word, "help") == 0)
        return TTOPS_OK;
    for (const cli_listing *row = cli_commands; row->command; row++)
        ttops_suggestion_offer(&suggestion, row->command->name);
    ttops_error_set(err, TTOPS_USAGE, "unknown command '%s'", word);
    ttops_suggestion_hint(&suggestion, "'ttops --help' lists them", err);
    return TTOPS_USAGE;
}

static ttops_status take_words(cli_args *args, int argc, char **argv, ttops_error *err)
{
    const cli_command *foreseen = foresee_command(argc, argv);
    ttops_status status = TTOPS_OK;
    bool options_ended = false;

    for (int i = 1; status == TTOPS_OK && i < argc; i++) {
        const cli_command *command = args->command;
        bool names_option = !options_ended && is_option(argv[i]);

        if (names_option && strcmp(argv[i], "--") == 0)
            options_ended = true;
        else if (command && command->passes_words_on &&
                 (names_option ? !match_own(command, argv + i).option : args->count == command->max_operands))
            args->passed[args->passed_count++] = argv[i];
        else if (names_option)
            status = take_option(args, command ? command : foreseen, argv, &i, err);
        else if (!command)
            status = take_command(args, argv[i], err);
        else
            args->operands[args->count++] = argv[i];
    }
    return status;
}

/* That the command takes the option, and that the other options go with it. */
static ttops_status check_company(const cli_args *args, const cli_option *option, ttops_error *err)
{
    cli_option_list accepted = cli_accepted_options(args->command);
    bool is_accepted = false;

    for (size_t i = 0; i < accepted.count; i++)
        is_accepted |= accepted.items[i] == option;
    if (!is_accepted) {
        ttops_error_set(err, TTOPS_USAGE, "%s does not take --%s", args->command->name, option->name);
        return cli_refer_to_help(args, err);
    }
    if (option->needs && !find_setting(args, option->needs))
        return ttops_fail(err, TTOPS_USAGE, "--%s goes with --%s", option->name, option->needs);
    for (size_t i = 0; i < TTOPS_COUNT(option->excludes); i++)
        if (option->excludes[i] && find_setting(args, option->excludes[i]))
            return ttops_fail(err, TTOPS_USAGE, "--%s does not go with --%s", option->name, option->excludes[i]);
    return TTOPS_OK;
}

static ttops_status check_and_fill(const cli_args *args, ttops_error *err)
{
    const cli_command *command = args->command;
    bool too_few = args->count < command->min_operands;

    for (const cli_setting *setting = args->settings; setting < args->settings + args->setting_count; setting++)
        if (check_company(args, setting->option, err) != TTOPS_OK ||
            cli_fill(setting->option, setting->text, err) != TTOPS_OK)
            return err->status;
    if (args->json + args->csv + args->markdown > 1)
        return ttops_fail(err, TTOPS_USAGE, "choose one output format");
    if (!too_few && args->count + (args->out != NULL) <= command->max_operands)
        return TTOPS_OK;
    ttops_error_set(err, TTOPS_USAGE, "too %s operands for %s", too_few ? "few" : "many", command->name);
    return cli_refer_to_usage(args, err);
}

ttops_status cli_parse(int argc, char **argv, ttops_arena *arena, const cli_args **args, ttops_error *err)
{
    cli_args *parsed = &cli_parsed;

    *args = parsed;
    parsed->arena = arena;
    parsed->operands = ttops_arena_alloc(arena, (size_t)argc * sizeof *parsed->operands);
    parsed->passed = ttops_arena_alloc(arena, (size_t)argc * sizeof *parsed->passed);
    parsed->settings = ttops_arena_alloc(arena, (size_t)argc * sizeof *parsed->settings);
    if (take_words(parsed, argc, argv, err) != TTOPS_OK)
        return err->status;

    /* These two are answered whatever else is wrong. */
    parsed->help |= find_setting(parsed, "help") || !parsed->command;
    parsed->version = find_setting(parsed, "version") != NULL;
    return parsed->help || parsed->version ? TTOPS_OK : check_and_fill(parsed, err);
}
