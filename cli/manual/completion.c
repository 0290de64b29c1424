/* Completion for bash and zsh. */
#include <stdio.h>

#include "cli/manual/manual.h"

/* What a shell should offer in some place. */
typedef struct {
    bool files, directories;
    char words[1024]; /* with spaces between them */
} candidates;

static bool names_a_file(const char *word)
{
    static const char *const placeholders[] = {"A",      "CSV",      "EXPORT", "FILE", "MANIFEST",
                                               "MASTER", "ORIGINAL", "OUT",    "PATH", "TEST"};

    for (size_t i = 0; i < TTOPS_COUNT(placeholders); i++)
        if (strcmp(word, placeholders[i]) == 0)
            return true;
    return false;
}

/* `syntax` is as help shows it, such as "FILE|probe" or "[OUT] [MODELS]". */
static candidates offer_for(const char *syntax)
{
    candidates offer = {0};
    char copy[sizeof offer.words];
    char *rest = NULL;

    (void)snprintf(copy, sizeof copy, "%s", syntax);
    for (const char *word = strtok_r(copy, " |[].", &rest); word; word = strtok_r(NULL, " |[].", &rest)) {
        size_t size = strlen(offer.words);
        offer.files |= names_a_file(word);
        offer.directories |= strcmp(word, "DIR") == 0;
        if (strchr(syntax, '|') && word[0] >= 'a' && word[0] <= 'z')
            (void)snprintf(offer.words + size, sizeof offer.words - size, "%s%s", size > 0 ? " " : "", word);
    }
    return offer;
}

static candidates offer_for_operands(const cli_command *command, const char *queries)
{
    candidates offer = offer_for(command->operands);

    if (strcmp(command->name, "query") == 0)
        (void)snprintf(offer.words, sizeof offer.words, "%s", queries);
    return offer;
}

/* Bash */

static const char bash_start[] = "# Completion of ttops for bash.\n"
                                 "\n"
                                 "# _ttops_offer WORDS [-f | -d]\n"
                                 "_ttops_offer() {\n"
                                 "    mapfile -t COMPREPLY < <(compgen -W \"$1\" \"${@:2}\" -- \"$current\")\n"
                                 "    (($# == 1)) || compopt -o filenames 2>/dev/null\n"
                                 "}\n"
                                 "\n"
                                 "_ttops() {\n"
                                 "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
                                 "    local word command=\n"
                                 "\n"
                                 "    # Bash makes three words of --name=value.\n"
                                 "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
                                 "    [[ $current != = ]] || current=\n";

static void write_offer(ttops_buf *out, candidates offer)
{
    ttops_buf_printf(out, "_ttops_offer '%s'%s", offer.words, offer.files ? " -f" : offer.directories ? " -d" : "");
}

static void write_bash_command(ttops_buf *out, const cli_command *command, const char *queries)
{
    cli_option_list listed = cli_listed_options(command);

    ttops_buf_printf(out, "    %s)\n        case $previous,$current in\n", command->name);
    for (size_t i = 0; i < listed.count; i++) {
        const cli_option *option = listed.items[i];
        if (!option->value)
            continue;
        ttops_buf_printf(out, "        --%s,*", option->name);
        if (option->letter)
            ttops_buf_printf(out, " | -%c,*", option->letter);
        ttops_buf_add_text(out, ") ");
        write_offer(out, offer_for(option->value));
        ttops_buf_add_text(out, " ;;\n");
    }
    ttops_buf_add_text(out, "        *,-*) _ttops_offer '--help");
    for (size_t i = 0; i < listed.count; i++)
        ttops_buf_printf(out, " --%s", listed.items[i]->name);
    ttops_buf_add_text(out, "' ;;\n        *) ");
    write_offer(out, offer_for_operands(command, queries));
    ttops_buf_add_text(out, " ;;\n        esac\n        ;;\n");
}

void cli_write_bash_completion(ttops_buf *out, const char *queries)
{
    ttops_buf_add_text(out, bash_start);
    ttops_buf_add_text(out, "    local commands='");
    for (const cli_listing *row = cli_commands; row->command; row++)
        ttops_buf_printf(out, " %s", row->command->name);
    ttops_buf_add_text(out, " '\n"
                            "    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
                            "        [[ -n $command || $commands != *\" $word \"* ]] || command=$word\n"
                            "    done\n"
                            "\n"
                            "    case $command in\n");
    for (const cli_listing *row = cli_commands; row->command; row++)
        write_bash_command(out, row->command, queries);
    ttops_buf_add_text(out, "    *) _ttops_offer \"$commands --help --version\" ;;\n"
                            "    esac\n"
                            "    return 0\n"
                            "}\n"
                            "\n"
                            "complete -F _ttops ttops\n");
}

/* Zsh */

/* Inside single quotes, and inside the brackets or between the colons of an _arguments specification. */
static void write_text(ttops_buf *out, const char *text)
{
    for (; *text != '\0'; text++) {
        if (*text == '\'')
            ttops_buf_add_text(out, "'\\'");
        else if (strchr("[]:\\", *text))
            ttops_buf_add_char(out, '\\');
        ttops_buf_add_char(out, *text);
    }
}

static void write_action(ttops_buf *out, const char *label, candidates offer)
{
    ttops_buf_add_char(out, ':');
    write_text(out, label);
    if (offer.files && offer.words[0] != '\0')
        ttops_buf_printf(out, ":{compadd %s; _files}", offer.words);
    else if (offer.files || offer.directories)
        ttops_buf_add_text(out, offer.files ? ":_files" : ":_files -/");
    else if (offer.words[0] != '\0')
        ttops_buf_printf(out, ":(%s)", offer.words);
    else
        ttops_buf_add_text(out, ": ");
}

static void write_option(ttops_buf *out, const cli_option *option, bool is_short)
{
    ttops_buf_printf(out, " \\\n            '%s", option->type == CLI_TYPE_LIST ? "*" : "");
    if (is_short)
        ttops_buf_printf(out, "-%c[", option->letter);
    else
        ttops_buf_printf(out, "--%s%s[", option->name, option->value ? "=" : "");
    write_text(out, option->help);
    ttops_buf_add_char(out, ']');
    if (option->value)
        write_action(out, option->value, offer_for(option->value));
    ttops_buf_add_char(out, '\'');
}

static void write_zsh_command(ttops_buf *out, const cli_command *command, const char *queries)
{
    cli_option_list listed = cli_listed_options(command);

    ttops_buf_printf(out, "    %s)\n        _arguments -S '--help[print help]'", command->name);
    for (size_t i = 0; i < listed.count; i++) {
        write_option(out, listed.items[i], false);
        if (listed.items[i]->letter)
            write_option(out, listed.items[i], true);
    }
    if (command->max_operands > 0) {
        ttops_buf_add_text(out, " \\\n            '*");
        write_action(out, command->operands, offer_for_operands(command, queries));
        ttops_buf_add_char(out, '\'');
    }
    ttops_buf_add_text(out, "\n        ;;\n");
}

void cli_write_zsh_completion(ttops_buf *out, const char *queries)
{
    ttops_buf_add_text(out, "#compdef ttops\n\nlocal -a subcommands=(\n");
    for (const cli_listing *row = cli_commands; row->command; row++) {
        ttops_buf_printf(out, "    '%s:", row->command->name);
        write_text(out, row->command->summary);
        ttops_buf_add_text(out, "'\n");
    }
    ttops_buf_add_text(out, ")\n"
                            "\n"
                            "if ((CURRENT == 2)); then\n"
                            "    _describe command subcommands\n"
                            "    return\n"
                            "fi\n"
                            "shift words\n"
                            "((CURRENT--))\n"
                            "\n"
                            "case $words[1] in\n");
    for (const cli_listing *row = cli_commands; row->command; row++)
        write_zsh_command(out, row->command, queries);
    ttops_buf_add_text(out, "esac\n");
}
