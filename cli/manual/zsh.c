#include "cli/manual/manual.h"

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

static void write_action(ttops_buf *out, const char *label, cli_offer offer)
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
    ttops_buf_printf(out, " \\\n            '%s", option->is_list ? "*" : "");
    if (is_short)
        ttops_buf_printf(out, "-%c[", option->letter);
    else
        ttops_buf_printf(out, "--%s%s[", option->name, option->value ? "=" : "");
    write_text(out, option->help);
    ttops_buf_add_char(out, ']');
    if (option->value)
        write_action(out, option->value, cli_offer_for(option->value));
    ttops_buf_add_char(out, '\'');
}

static void write_command(ttops_buf *out, const cli_command *command, const char *queries)
{
    cli_option_list listed = cli_listed_options(command);

    ttops_buf_printf(out, "    %s)\n        _arguments -S '--help[print help]'", command->name);
    for (const cli_option_id *id = listed.ids; *id != OPT_NONE; id++) {
        write_option(out, &cli_options[*id], false);
        if (cli_options[*id].letter)
            write_option(out, &cli_options[*id], true);
    }
    if (command->max_operands > 0) {
        ttops_buf_add_text(out, " \\\n            '*");
        write_action(out, command->operands, cli_offer_for_operands(command, queries));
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
        write_command(out, row->command, queries);
    ttops_buf_add_text(out, "esac\n");
}
