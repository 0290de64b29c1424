#include "cli/manual/manual.h"

static const char start[] = "# Completion of ttops for bash.\n"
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

static void write_offer(ttops_buf *out, cli_offer offer)
{
    ttops_buf_printf(out, "_ttops_offer '%s'%s", offer.words, offer.files ? " -f" : offer.directories ? " -d" : "");
}

static void write_command(ttops_buf *out, const cli_command *command, const char *queries)
{
    cli_option_list listed = cli_listed_options(command);

    ttops_buf_printf(out, "    %s)\n        case $previous,$current in\n", command->name);
    for (const cli_option_id *id = listed.ids; *id != OPT_NONE; id++) {
        const cli_option *option = &cli_options[*id];
        if (!option->value)
            continue;
        ttops_buf_printf(out, "        --%s,*", option->name);
        if (option->letter)
            ttops_buf_printf(out, " | -%c,*", option->letter);
        ttops_buf_add_text(out, ") ");
        write_offer(out, cli_offer_for(option->value));
        ttops_buf_add_text(out, " ;;\n");
    }
    ttops_buf_add_text(out, "        *,-*) _ttops_offer '--help");
    for (const cli_option_id *id = listed.ids; *id != OPT_NONE; id++)
        ttops_buf_printf(out, " --%s", cli_options[*id].name);
    ttops_buf_add_text(out, "' ;;\n        *) ");
    write_offer(out, cli_offer_for_operands(command, queries));
    ttops_buf_add_text(out, " ;;\n        esac\n        ;;\n");
}

void cli_write_bash_completion(ttops_buf *out, const char *queries)
{
    ttops_buf_add_text(out, start);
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
        write_command(out, row->command, queries);
    ttops_buf_add_text(out, "    *) _ttops_offer \"$commands --help --version\" ;;\n"
                            "    esac\n"
                            "    return 0\n"
                            "}\n"
                            "\n"
                            "complete -F _ttops ttops\n");
}
