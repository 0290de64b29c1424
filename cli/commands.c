#include "cli/args/args.h"

/* Each is defined beside its code and its options. */
extern const cli_command cli_load, cli_reconstruct, cli_reconstruct_op, cli_verify;
extern const cli_command cli_show, cli_usage, cli_profile, cli_query, cli_db;
extern const cli_command cli_list_traces, cli_list_variants, cli_reconstruct_trace, cli_delete_trace,
    cli_set_model_name;
extern const cli_command cli_resolve_manifest, cli_reconstruct_manifest, cli_import;
extern const cli_command cli_plan, cli_load_results, cli_correlate, cli_accept, cli_report, cli_validate,
    cli_delete_run, cli_prune;
extern const cli_command cli_check, cli_merge, cli_diff, cli_upgrade, cli_hash, cli_duplicates, cli_find_lines;
extern const cli_command cli_trace, cli_probe, cli_replay;

const cli_listing cli_commands[] = {
    {&cli_load, "Store and export"},
    {&cli_reconstruct},
    {&cli_reconstruct_op},
    {&cli_verify},

    {&cli_show, "Look into the database"},
    {&cli_usage},
    {&cli_profile},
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

    {&cli_plan, "Sweeps"},
    {&cli_load_results},
    {&cli_correlate},
    {&cli_accept},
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
