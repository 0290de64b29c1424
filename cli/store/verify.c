#include <inttypes.h>

#include "base/io/io.h"
#include "base/json/json.h"
#include "cli/args/args.h"
#include "cli/database/database.h"
#include "cli/operands/operands.h"
#include "cli/output/output.h"
#include "loader/read/read.h"
#include "loader/runs/runs.h"

enum { MOST_NOTES_SHOWN = 5, LONGEST_VALUE_SHOWN = 400 };

typedef struct {
    const char *names[2]; /* of the original and the other side */
    bool as_json;
    size_t differences, notes;
    ttops_buf json_differences, json_notes;
} findings;

static void print_value(const char *label, const ttops_json *value)
{
    ttops_buf text = {0};
    const char *spelled = value ? ttops_json_spell(&text, value, TTOPS_JSON_PYTHON) : "(absent)";

    cli_line("    %s: %.*s%s", label, LONGEST_VALUE_SHOWN, spelled, text.size > LONGEST_VALUE_SHOWN ? "..." : "");
    ttops_buf_free(&text);
}

static void print_difference(const findings *found, const ttops_difference *difference)
{
    bool in_storage = difference->kind == TTOPS_DIFFERENCE_STORAGE;
    ttops_buf place = {0};

    ttops_buf_add_text(&place, found->names[difference->in_other]);
    if (difference->line > 0)
        ttops_buf_printf(&place, ":%" PRIu32, difference->line);
    cli_line("%s: %s%s %.12s: %s", ttops_buf_text(&place),
             difference->kind == TTOPS_DIFFERENCE_SPELLING ? "note: " : "", difference->operation,
             ttops_digest_hex(&difference->hash).text, difference->what);
    cli_line("  at %s", difference->path);
    print_value(in_storage ? "from the text" : found->names[0], difference->original);
    print_value(in_storage ? "in the row" : found->names[1], difference->other);
    ttops_buf_free(&place);
}

static void put_difference(ttops_buf *json, const findings *found, const ttops_difference *difference)
{
    ttops_json_put_raw(json, NULL, "{");
    ttops_json_put_string(json, "kind", ttops_difference_kind_name(difference->kind));
    ttops_json_put_string(json, "message", difference->what);
    ttops_json_put_string(json, "operation", difference->operation);
    ttops_json_put_string(json, "config_hash", ttops_digest_hex(&difference->hash).text);
    ttops_json_put_string(json, "file", difference->line > 0 ? found->names[difference->in_other] : NULL);
    if (difference->line > 0)
        ttops_json_put_integer(json, "line", difference->line);
    else
        ttops_json_put(json, "line", NULL);
    ttops_json_put_string(json, "path", difference->path);
    if (difference->original)
        ttops_json_put(json, "original", difference->original);
    if (difference->other)
        ttops_json_put(json, "other", difference->other);
    ttops_buf_add_char(json, '}');
}

static void receive(void *ctx, const ttops_difference *difference)
{
    findings *found = ctx;
    bool is_note = difference->kind == TTOPS_DIFFERENCE_SPELLING;

    ++*(is_note ? &found->notes : &found->differences);
    if (found->as_json)
        put_difference(is_note ? &found->json_notes : &found->json_differences, found, difference);
    else if (!is_note || found->notes <= MOST_NOTES_SHOWN)
        print_difference(found, difference);
}

static void print_json(findings *found, const ttops_corpus *original)
{
    ttops_buf json = {.failed = found->json_differences.failed || found->json_notes.failed};

    ttops_buf_add_char(&json, '{');
    ttops_json_put_boolean(&json, "passed", found->differences == 0);
    ttops_json_put_integer(&json, "configurations", (int64_t)original->configs.count);
    ttops_json_put_integer(&json, "executions", (int64_t)original->executions.count);
    ttops_buf_printf(&json, ",\"differences\":[%s],\"notes\":[%s]}", ttops_buf_text(&found->json_differences),
                     ttops_buf_text(&found->json_notes));
    cli_print_json(&json);
}

static void print_verdict(const findings *found, const ttops_corpus *original, const char *other)
{
    size_t configurations = original->configs.count;
    size_t executions = original->executions.count;

    if (found->notes > MOST_NOTES_SHOWN)
        cli_line("%zu more differences of spelling, which lose nothing; --json lists them",
                 found->notes - MOST_NOTES_SHOWN);
    if (found->differences > 0)
        cli_line("FAILED: %zu difference%s between %s and %s", found->differences, ttops_plural(found->differences),
                 found->names[0], other);
    else
        cli_line("Verified: %zu configuration%s and %zu execution%s of %s are whole in %s", configurations,
                 ttops_plural(configurations), executions, ttops_plural(executions), found->names[0], other);
}

/* --machine-info is not for this side, where it would hide a loss. */
static ttops_status compare_with_file(const cli_args *args, const ttops_corpus *original,
                                      const ttops_difference_sink *sink, ttops_error *err)
{
    ttops_corpus other = {0};
    ttops_status status =
        cli_read_corpus(&args->operands[1], 1, &(ttops_read_options){.notices = &cli_notices}, &other, err);

    if (status == TTOPS_OK)
        status = ttops_compare(original, &(ttops_entry_source){ttops_corpus_each, &other}, cli_has(args, OPT_SUBSET),
                               sink, err);
    ttops_corpus_free(&other);
    return status;
}

typedef struct {
    const cli_args *args;
    ttops_db **db;
    ttops_arena *arena;
} stored_side;

/* Opens the database once the file has proved readable. Upstream's exports have no uid until they are imported. */
static ttops_status meet_database(void *ctx, ttops_trace_header *header, ttops_error *err)
{
    const stored_side *stored = ctx;

    if (cli_begin(stored->args, TTOPS_DB_READ, stored->db, err) != TTOPS_OK)
        return err->status;
    return header->trace_uid ? TTOPS_OK : ttops_import_recall_uid(*stored->db, header, stored->arena, err);
}

static ttops_status run_verify(const cli_args *args, ttops_error *err)
{
    const char *path = NULL;
    ttops_status status = cli_trace_operand(args, 0, &path, err);
    findings found = {.names = {ttops_input_name(path), ttops_input_name(cli_operand(args, 1, "database"))},
                      .as_json = cli_has(args, OPT_JSON)};
    ttops_difference_sink sink = {receive, &found};
    ttops_corpus original = {0};
    ttops_db *db = NULL;
    ttops_read_options reading;
    ttops_arena arena = {0};
    stored_side stored = {args, &db, &arena};

    if (status == TTOPS_OK)
        status = cli_read_options(args, &arena, &reading, err);
    reading.complete_header = args->count < 2 ? meet_database : NULL;
    reading.ctx = &stored;
    if (status == TTOPS_OK)
        status = cli_read_corpus(&path, 1, &reading, &original, err);
    if (status == TTOPS_OK)
        status = db ? ttops_audit(db, &original, &sink, err) : compare_with_file(args, &original, &sink, err);

    if (status == TTOPS_OK && found.as_json)
        print_json(&found, &original);
    else if (status == TTOPS_OK)
        print_verdict(&found, &original, db ? ttops_db_name(db) : found.names[1]);
    ttops_db_close(db);
    ttops_corpus_free(&original);
    ttops_arena_free(&arena);
    ttops_buf_free(&found.json_differences);
    ttops_buf_free(&found.json_notes);
    return status == TTOPS_OK && found.differences > 0 ? TTOPS_UNMET : status;
}

const cli_command cli_verify = {
    .name = "verify",
    .operands = "[ORIGINAL [RECONSTRUCTED]]",
    .summary = "Prove that the database, or a second file, has lost nothing of a trace",
    .details =
        "ORIGINAL defaults to " CLI_MASTER
        ". One file is checked as a subset of the database; two must agree both ways, and need no database. Exits 1 if a configuration, execution, count, machine or hash differs. If ORIGINAL was loaded with --machine-info, give the same here.",
    .example = "ttops verify llama.json",
    .max_operands = 2,
    .uses_database = true,
    .options = {OPT_SUBSET, OPT_MACHINE_INFO, OPT_SYSROOT},
    .run = run_verify,
};
