#include "base/io/io.h"
#include "base/json/json.h"
#include "cli/args/args.h"
#include "cli/files/rewriting.h"
#include "cli/operands/operands.h"
#include "cli/output/output.h"
#include "tracer/corpus/corpus.h"

static void print_summary(const cli_args *args, const ttops_corpus *corpus)
{
    const ttops_trace_header *header = &corpus->header;
    const char *path = args->values[OPT_OUTPUT];
    bool to_stdout = ttops_output_is_standard(path);
    size_t written = corpus->configs.count;
    size_t executions = ttops_corpus_count_executions(corpus);
    ttops_buf json = {0};

    if (to_stdout)
        cli_print_to_stderr();
    if (!cli_has(args, OPT_JSON)) {
        cli_line("Wrote %zu configuration%s, with %zu execution%s, to %s", written, ttops_plural(written), executions,
                 ttops_plural(executions), to_stdout ? "standard output" : path);
        cli_field("read", "%zu in a V1 layout, %zu already V2", header->v1.configurations,
                  header->configurations - header->v1.configurations);
        return;
    }
    ttops_buf_add_char(&json, '{');
    ttops_json_put_string(&json, "path", path);
    ttops_json_put_integer(&json, "read", (int64_t)header->configurations);
    ttops_json_put_integer(&json, "converted", (int64_t)header->v1.configurations);
    ttops_json_put_integer(&json, "repaired", (int64_t)header->v1.repaired);
    ttops_json_put_integer(&json, "kept_as_written", (int64_t)header->v1.kept);
    ttops_json_put_integer(&json, "configurations", (int64_t)written);
    ttops_json_put_integer(&json, "executions", (int64_t)executions);
    ttops_buf_add_char(&json, '}');
    cli_print_json(&json);
}

static ttops_status upgrade(const cli_args *args, ttops_corpus *corpus, ttops_arena *arena, ttops_error *err)
{
    ttops_json metadata;

    if (cli_read_corpus(args->operands, 1, &(ttops_read_options){.notices = &cli_notices}, corpus, err) != TTOPS_OK ||
        ttops_header_metadata(&corpus->header, arena, &metadata, err) != TTOPS_OK ||
        ttops_corpus_write(corpus, args->values[OPT_OUTPUT], &metadata, &cli_notices, err) != TTOPS_OK)
        return err->status;
    print_summary(args, corpus);
    return TTOPS_OK;
}

static ttops_status run_upgrade(const cli_args *args, ttops_error *err)
{
    ttops_corpus corpus = {.claim_policy = TTOPS_CLAIMS_APART};
    ttops_arena arena = {0};
    ttops_lock lock = {0};
    ttops_status status = cli_begin_rewriting(args, &lock, err);

    if (status == TTOPS_OK)
        status = upgrade(args, &corpus, &arena, err);
    ttops_lock_release(&lock);
    ttops_corpus_free(&corpus);
    ttops_arena_free(&arena);
    return status;
}

const cli_command cli_upgrade = {
    .name = "upgrade",
    .operands = "FILE -o OUT",
    .summary = "Write a V1 trace as V2",
    .details =
        "Every command converts V1 as it reads; this one keeps the result, for tools that read only V2. What cannot be converted is kept as written and counted. OUT may be FILE.",
    .example = "ttops upgrade old_master.json -o master.json",
    .min_operands = 1,
    .max_operands = 1,
    .options = {OPT_OUTPUT},
    .run = run_upgrade,
};
