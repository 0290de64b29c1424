#include "cli/args/args.h"
#include "cli/output/output.h"

enum { WIDTH = 100, COMMAND_COLUMN = 24, OPTION_COLUMN = 28 };

/* Prints `lead`, then `text` from `column` on, wrapped between words. */
static void print_wrapped(const char *lead, size_t column, const char *text)
{
    if (strlen(lead) >= column && column > 0) {
        cli_line("%s", lead);
        lead = "";
    }
    while (*text != '\0') {
        size_t size = strcspn(text, " ");
        while (text[size] != '\0' && column + size + 1 + strcspn(text + size + 1, " ") <= WIDTH)
            size += 1 + strcspn(text + size + 1, " ");
        cli_line("%-*s%.*s", (int)column, lead, (int)size, text);
        text += size + (text[size] == ' ');
        lead = "";
    }
}

static void print_option(const cli_option *option)
{
    ttops_buf lead = {0};

    ttops_buf_add_text(&lead, "  ");
    if (option->letter)
        ttops_buf_printf(&lead, "-%c, ", option->letter);
    ttops_buf_printf(&lead, "--%s", option->name);
    if (option->alias)
        ttops_buf_printf(&lead, ", --%s", option->alias);
    if (option->value)
        ttops_buf_printf(&lead, " %s", option->value);
    print_wrapped(ttops_buf_text(&lead), OPTION_COLUMN, option->help);
    ttops_buf_free(&lead);
}

static void print_command(const cli_command *command)
{
    cli_option_list listed = cli_listed_options(command);

    cli_line("Usage: ttops %s %s%s[OPTION...]", command->name, command->operands, command->operands[0] ? " " : "");
    cli_blank_line();
    cli_line("%s.", command->summary);
    print_wrapped("", 0, command->details);
    cli_heading("Options:");
    for (size_t i = 0; i < listed.count; i++)
        print_option(listed.items[i]);
    cli_heading("Example:");
    cli_line("  %s", command->example);
}

static void print_overview(void)
{
    cli_line("ttops keeps the operations that models run on Tenstorrent hardware in PostgreSQL.");
    cli_heading("Usage: ttops COMMAND [OPERAND...] [OPTION...]");
    for (const cli_listing *row = cli_commands; row->command; row++) {
        if (row->heading)
            cli_heading("%s:", row->heading);
        cli_line("  %-*s%s", COMMAND_COLUMN - 2, row->command->name, row->command->summary);
    }
    cli_heading("Example:");
    cli_line("  ttops load trace.json && ttops verify trace.json && ttops query most-executed");
    cli_heading("'ttops COMMAND --help' describes one command, and 'ttops --version' prints the version.");
    cli_line("Exit status: 0 done, 1 a check did not hold, 2 usage, 3 bad input, 4 database, 5 device, 6 other I/O.");
}

void cli_print_help(const cli_command *command)
{
    if (command)
        print_command(command);
    else
        print_overview();
}
