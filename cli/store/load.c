#include <unistd.h>

#include "base/io/io.h"
#include "base/json/json.h"
#include "cli/database/database.h"
#include "cli/operands/operands.h"
#include "cli/output/output.h"
#include "cli/store/load_report.h"
#include "loader/runs/runs.h"
#include "tracer/check/check.h"

typedef struct {
    const cli_args *args;
    ttops_db *db;
    ttops_load_options options;
    ttops_load_summary summary;
    const char *master;   /* if no file is named */
    const char *manifest; /* or NULL */
    ttops_registration registration;
    ttops_output *id_file;
    ttops_checker checker;
    size_t files_checked;
    ttops_arena arena;
} load_job;

static bool is_sha(const char *text)
{
    return strlen(text) >= 7 && strlen(text) <= 40 && ttops_made_of(text, TTOPS_HEX_DIGITS);
}

static ttops_status read_operands(load_job *job, ttops_error *err)
{
    const cli_args *args = job->args;
    ttops_load_options *options = &job->options;
    const char *last = args->count > 0 ? args->operands[args->count - 1] : "";

    options->paths = args->operands;
    options->path_count = args->count;
    options->sha = args->values[OPT_SHA];
    if (options->sha && !is_sha(options->sha))
        return ttops_fail(err, TTOPS_USAGE, "--sha takes 7 to 40 hex digits, not '%s'", options->sha);
    if (is_sha(last) && access(last, F_OK) != 0) {
        if (options->sha && strcmp(options->sha, last) != 0)
            return ttops_fail(err, TTOPS_USAGE, "two different SHAs are given");
        options->sha = last;
        options->path_count--;
    }
    if (options->path_count > 0)
        return TTOPS_OK;
    options->paths = &job->master;
    options->path_count = 1;
    return cli_trace_operand(args, args->count, &job->master, err);
}

/* The ids of the private cluster are one person's, so they never go into a team's manifest unasked. */
static ttops_status choose_manifest(load_job *job, ttops_error *err)
{
    job->manifest = job->args->values[OPT_MANIFEST];
    if (job->manifest && (job->manifest[0] == '\0' || ttops_output_is_stream(job->manifest)))
        return ttops_fail(err, TTOPS_USAGE, "load changes the manifest, so --manifest must name a file");
    if (!job->manifest && !ttops_db_is_private(job->db))
        job->manifest = ttops_default_manifest(&job->arena);
    return ttops_arena_status(&job->arena, err);
}

/* A finding dooms the load, whose standard output then stays empty. */
static void print_finding(void *ctx, const ttops_finding *finding)
{
    cli_print_to_stderr();
    cli_print_finding(ctx, finding);
}

/* The refusal waits for the last file, so that the findings of all are listed. */
static ttops_status finish_checking(void *ctx, ttops_trace_header *header, ttops_error *err)
{
    load_job *job = ctx;
    size_t findings = job->checker.findings;

    if (++job->files_checked < job->options.path_count) {
        ttops_check_begin(&job->checker, job->options.paths[job->files_checked]);
        return TTOPS_OK;
    }
    if (findings == 0)
        return TTOPS_OK;
    ttops_error_set(err, TTOPS_INPUT, "--strict found %zu problem%s, so nothing was stored", findings,
                    ttops_plural(findings));
    ttops_error_hint(err, "follow the hints above, or load without --strict");
    return TTOPS_INPUT;
}

static void check_while_reading(load_job *job)
{
    ttops_read_options *reading = &job->options.reading;

    job->checker = (ttops_checker){.receive = print_finding, .default_machine = reading->default_machine};
    ttops_check_begin(&job->checker, job->options.paths[0]);
    reading->inspect = ttops_check_record;
    reading->inspector = &job->checker;
    reading->complete_header = finish_checking;
    reading->ctx = job;
}

/* Before the load, so that a path that cannot be written stores nothing. */
static ttops_status open_id_file(load_job *job, const char *path, ttops_error *err)
{
    const char *slash = strrchr(path, '/');
    const char *folder = ttops_arena_copy(&job->arena, path, slash ? (size_t)(slash - path) : 0);

    if (!folder)
        return ttops_fail_memory(err);
    return ttops_make_folders(folder, err) == TTOPS_OK ? ttops_output_open(path, &job->id_file, err) : err->status;
}

static ttops_status prepare(load_job *job, ttops_error *err)
{
    const cli_args *args = job->args;
    const char *id_path = args->values[OPT_EMIT_ID_FILE];

    if (read_operands(job, err) != TTOPS_OK ||
        cli_check_destination(args, id_path, CLI_FILE_IDS, NULL, err) != TTOPS_OK ||
        cli_read_options(args, &job->arena, &job->options.reading, err) != TTOPS_OK)
        return err->status;
    if (cli_has(args, OPT_STRICT))
        check_while_reading(job);
    if (id_path && !cli_has(args, OPT_DRY_RUN) && open_id_file(job, id_path, err) != TTOPS_OK)
        return err->status;
    if (id_path && ttops_output_is_standard(id_path))
        cli_print_to_stderr();
    return cli_open_db(args, &job->db, err) == TTOPS_OK ? choose_manifest(job, err) : err->status;
}

static int by_value(const void *left, const void *right)
{
    return TTOPS_ORDER(*(const int64_t *)left, *(const int64_t *)right);
}

static ttops_status write_ids(const ttops_table *runs, ttops_output *file, ttops_error *err)
{
    ttops_buf *text = ttops_output_buffer(file);
    TTOPS_LIST(int64_t) ids = {0};

    for (size_t row = 0; row < ttops_table_rows(runs); row++)
        text->failed |= !ttops_list_push(&ids, ttops_table_get_integer(runs, row, "trace_run_id"));
    ttops_list_sort(&ids, by_value);
    for (size_t i = 0; i < ids.count; i++) {
        ttops_buf_add_integer(text, ids.items[i]);
        ttops_buf_add_char(text, '\n');
    }
    ttops_list_free(&ids);
    return ttops_output_commit(file, err);
}

static ttops_status commit(load_job *job, ttops_error *err)
{
    if (ttops_db_commit(job->db, err) != TTOPS_OK)
        return err->status;
    if (ttops_registration_commit(&job->registration, err) == TTOPS_OK &&
        (!job->id_file || write_ids(&job->summary.runs, job->id_file, err) == TTOPS_OK))
        return TTOPS_OK;
    ttops_error_hint(err, "the traces are stored; loading them again is safe, and writes this file");
    return err->status;
}

static void report(const load_job *job, bool dry_run)
{
    size_t drafts = job->registration.drafts;
    ttops_buf json = {0};

    if (!cli_has(job->args, OPT_JSON)) {
        cli_print_load(dry_run ? "Dry run, nothing stored: would load" : "Loaded", job->options.paths,
                       job->options.path_count, &job->summary);
        if (job->manifest)
            cli_field("manifest", "%zu new draft%s in %s", drafts, ttops_plural(drafts), job->manifest);
        cli_print_database(job->db);
        return;
    }
    ttops_buf_add_char(&json, '{');
    cli_put_load(&json, &job->summary);
    if (job->manifest) {
        ttops_json_put_string(&json, "manifest", job->manifest);
        ttops_json_put_integer(&json, "drafts", (int64_t)drafts);
    }
    cli_put_database(&json, job->db);
    ttops_json_put_boolean(&json, "dry_run", dry_run);
    ttops_buf_add_char(&json, '}');
    cli_print_json(&json);
}

static ttops_status run_load(const cli_args *args, ttops_error *err)
{
    load_job job = {.args = args};
    bool dry_run = cli_has(args, OPT_DRY_RUN);
    ttops_status status = prepare(&job, err);

    if (status == TTOPS_OK)
        status = ttops_load(job.db, &job.options, &job.summary, err);
    if (status == TTOPS_OK && job.manifest)
        status = ttops_registration_prepare(job.db, job.manifest, &job.summary, &job.registration, err);
    if (status == TTOPS_OK && !dry_run)
        status = commit(&job, err);
    ttops_registration_close(&job.registration);
    if (status == TTOPS_OK)
        report(&job, dry_run);

    ttops_output_close(job.id_file);
    ttops_db_close(job.db);
    ttops_load_summary_free(&job.summary);
    ttops_checker_free(&job.checker);
    ttops_arena_free(&job.arena);
    return status;
}

const cli_command cli_load = {
    .name = "load",
    .operands = "[FILE...] [SHA]",
    .summary = "Store traces, all or none; loading one again changes nothing",
    .details =
        "FILE defaults to " CLI_MASTER
        ", and - is standard input. A last operand of 7 to 40 hex digits that is no file is the tt-metal commit. New runs become drafts in --manifest, or else in " TTOPS_DEFAULT_MANIFEST
        " if it exists and the database is not the private one.",
    .example = "ttops load llama.json whisper.json --sha 1a2b3c4",
    .max_operands = SIZE_MAX,
    .uses_database = true,
    .options = {OPT_SHA, OPT_DRY_RUN, OPT_STRICT, OPT_MACHINE_INFO, OPT_SYSROOT, OPT_MANIFEST, OPT_EMIT_ID_FILE},
    .run = run_load,
};
