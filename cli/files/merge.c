#include "base/io/io.h"
#include "base/json/json.h"
#include "cli/args/args.h"
#include "cli/files/rewriting.h"
#include "cli/operands/operands.h"
#include "cli/output/output.h"
#include "tracer/corpus/corpus.h"

static void report(const cli_args *args, const char *path, const ttops_corpus *corpus)
{
    size_t configurations = corpus->configs.count;
    size_t operations = ttops_intern_count(&corpus->operations);
    size_t executions = ttops_corpus_count_executions(corpus);
    bool to_stdout = ttops_output_is_standard(path);
    ttops_buf json = {0};

    if (to_stdout)
        cli_print_to_stderr();
    if (!cli_has(args, OPT_JSON)) {
        cli_line("Merged %zu file%s into %s: %zu configuration%s of %zu operation%s, with %zu execution%s", args->count,
                 ttops_plural(args->count), to_stdout ? "standard output" : path, configurations,
                 ttops_plural(configurations), operations, ttops_plural(operations), executions,
                 ttops_plural(executions));
        return;
    }
    ttops_buf_add_char(&json, '{');
    ttops_json_put_string(&json, "path", path);
    ttops_json_put_integer(&json, "files", (int64_t)args->count);
    ttops_json_put_integer(&json, "configurations", (int64_t)configurations);
    ttops_json_put_integer(&json, "operations", (int64_t)operations);
    ttops_json_put_integer(&json, "executions", (int64_t)executions);
    ttops_buf_add_char(&json, '}');
    cli_print_json(&json);
}

static ttops_status merge(const cli_args *args, ttops_corpus *corpus, ttops_arena *arena, ttops_error *err)
{
    const char *path = args->values[OPT_OUTPUT];
    ttops_read_options reading;

    if (cli_read_options(args, arena, &reading, err) != TTOPS_OK)
        return err->status;
    for (size_t i = 0; i < args->count; i++)
        if (ttops_corpus_add_file(corpus, args->operands[i], &reading, NULL, err) != TTOPS_OK)
            return err->status;
    if (ttops_corpus_finish(corpus, err) != TTOPS_OK ||
        ttops_corpus_write(corpus, path, NULL, &cli_notices, err) != TTOPS_OK)
        return err->status;
    if (corpus->lost_claims > 0)
        ttops_notify(
            &cli_notices, TTOPS_WARNING,
            "a configuration keeps only its first sweep_source_hash (%zu dropped), so give 'validate' the traces of a sweep unmerged",
            corpus->lost_claims);
    report(args, path, corpus);
    return TTOPS_OK;
}

static ttops_status run_merge(const cli_args *args, ttops_error *err)
{
    ttops_corpus corpus = {.claim_policy = TTOPS_CLAIMS_COUNTED};
    ttops_arena arena = {0};
    ttops_lock lock = {0};
    ttops_status status = cli_begin_rewriting(args, &lock, err);

    if (status == TTOPS_OK)
        status = merge(args, &corpus, &arena, err);
    ttops_lock_release(&lock);
    ttops_corpus_free(&corpus);
    ttops_arena_free(&arena);
    return status;
}

const cli_command cli_merge = {
    .name = "merge",
    .operands = "FILE... -o OUT",
    .summary = "Join traces into the file that loading and exporting them would give",
    .details =
        "Counts add up within a file and the largest wins across files, so merging a file again changes nothing. OUT may be one of the files.",
    .example = "ttops merge master.json llama.json -o master.json",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = {OPT_OUTPUT, OPT_MACHINE_INFO, OPT_SYSROOT},
    .run = run_merge,
};
