#include "cli/args/args.h"

/* Each is defined beside its code, in cmd_NAME.c. */
extern const cli_command cli_load, cli_reconstruct, cli_reconstruct_op, cli_verify;
extern const cli_command cli_show, cli_query, cli_db;
extern const cli_command cli_list_traces, cli_list_variants, cli_reconstruct_trace, cli_delete_trace,
    cli_set_model_name;
extern const cli_command cli_resolve_manifest, cli_reconstruct_manifest, cli_import;
extern const cli_command cli_load_results, cli_correlate, cli_report, cli_validate, cli_delete_run, cli_prune;
extern const cli_command cli_check, cli_merge, cli_diff, cli_upgrade, cli_hash, cli_duplicates, cli_find_lines;
extern const cli_command cli_trace, cli_probe, cli_replay;

const cli_listing cli_commands[] = {
    {&cli_load, "Store and export"},
    {&cli_reconstruct},
    {&cli_reconstruct_op},
    {&cli_verify},

    {&cli_show, "Look into the database"},
    {&cli_query},
    {&cli_db},

    {&cli_list_traces, "Trace runs and manifests"},
    {&cli_list_variants},
    {&cli_reconstruct_trace},
    {&cli_delete_trace},
    {&cli_set_model_name},
    {&cli_resolve_manifest},
    {&cli_reconstruct_manifest},
    {&cli_import},

    {&cli_load_results, "Sweeps"},
    {&cli_correlate},
    {&cli_report},
    {&cli_validate},
    {&cli_delete_run},
    {&cli_prune},

    {&cli_check, "Work on files, with no database"},
    {&cli_merge},
    {&cli_diff},
    {&cli_upgrade},
    {&cli_hash},
    {&cli_duplicates},
    {&cli_find_lines},

    {&cli_trace, "Hardware"},
    {&cli_probe},
    {&cli_replay},
    {0},
};

/* As in upstream, every command tolerates --schema, so that a script can pass the same options to all. */
const cli_option_id cli_common_options[] = {OPT_JSON, OPT_DB, OPT_SCHEMA, OPT_HELP, OPT_VERSION, OPT_NONE};

static bool is_among(const cli_option_id *ids, cli_option_id option)
{
    while (*ids != OPT_NONE && *ids != option)
        ids++;
    return *ids != OPT_NONE;
}

bool cli_command_takes(const cli_command *command, cli_option_id option)
{
    return is_among(cli_common_options, option) || is_among(command->options, option);
}

cli_option_list cli_listed_options(const cli_command *command)
{
    cli_option_list list = {{OPT_NONE}};
    size_t count = 0;

    for (; command->options[count] != OPT_NONE; count++)
        list.ids[count] = command->options[count];
    list.ids[count++] = OPT_JSON;
    if (command->uses_database) {
        list.ids[count++] = OPT_DB;
        list.ids[count] = OPT_SCHEMA;
    }
    return list;
}
