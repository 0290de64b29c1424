/* What the commands that read traces have in common. */
#ifndef TTOPS_CLI_OPERANDS_READING_H
#define TTOPS_CLI_OPERANDS_READING_H

#include "cli/args/options.h"
#include "tracer/corpus/corpus.h"

/* The operand at `index`, or else the default master if there is one. */
ttops_status cli_trace_operand(const cli_args *args, size_t index, const char **path, ttops_error *err);

/* Warnings go to standard error, and --machine-info, if it is given, is read or probed into `arena`. */
ttops_status cli_read_options(const cli_args *args, ttops_arena *arena, ttops_read_options *options, ttops_error *err);

/* Merges the files into a finished corpus. Free it whatever the outcome. */
ttops_status cli_read_corpus(const char *const *paths, size_t count, const ttops_read_options *options,
                             ttops_corpus *corpus, ttops_error *err);

#endif
