#include <inttypes.h>

#include "cli/database/database.h"
#include "cli/operands/operands.h"
#include "cli/output/output.h"
#include "loader/runs/runs.h"

enum { MOST_NOTES_SHOWN = 5, LONGEST_VALUE_SHOWN = 400 };

static bool is_subset;

static const cli_option options[] = {
    {"subset", NULL, "let the second file hold more, and larger counts", CLI_FLAG(&is_subset)},
    {.group = cli_machine_options},
    {0},
};

typedef struct {
    const char *names[2]; /* of the original and the other side */
    bool as_json;
    size_t differences, notes;
    ttops_json_writer json_differences, json_notes; /* an open array each */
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
    cli_line("%s: %s%s %s: %s", ttops_buf_text(&place), difference->kind == TTOPS_DIFFERENCE_SPELLING ? "note: " : "",
             difference->operation, ttops_short_hash(ttops_digest_hex(&difference->hash).text).text, difference->what);
    cli_line("  at %s", difference->path);
    print_value(in_storage ? "from the text" : found->names[0], difference->original);
    print_value(in_storage ? "in the row" : found->names[1], difference->other);
    ttops_buf_free(&place);
}

static void write_difference(ttops_json_writer *json, const findings *found, const ttops_difference *difference)
{
    ttops_json_begin_object(json, NULL);
    ttops_json_add_string(json, "kind", ttops_difference_kind_name(difference->kind));
    ttops_json_add_string(json, "message", difference->what);
    ttops_json_add_string(json, "operation", difference->operation);
    ttops_json_add_string(json, "config_hash", ttops_digest_hex(&difference->hash).text);
    ttops_json_add_string(json, "file", difference->line > 0 ? found->names[difference->in_other] : NULL);
    if (difference->line > 0)
        ttops_json_add_integer(json, "line", difference->line);
    else
        ttops_json_add(json, "line", NULL);
    ttops_json_add_string(json, "path", difference->path);
    if (difference->original)
        ttops_json_add(json, "original", difference->original);
    if (difference->other)
        ttops_json_add(json, "other", difference->other);
    ttops_json_end(json);
}

static void receive(void *ctx, const ttops_difference *difference)
{
    findings *found = ctx;
    bool is_note = difference->kind == TTOPS_DIFFERENCE_SPELLING;

    ++*(is_note ? &found->notes : &found->differences);
    if (found->as_json)
        write_difference(is_note ? &found->json_notes : &found->json_differences, found, difference);
    else if (!is_note || found->notes <= MOST_NOTES_SHOWN)
        print_difference(found, difference);
}

static void print_json(findings *found, const ttops_corpus *original)
{
    ttops_json_writer json = {0};

    ttops_json_begin_object(&json, NULL);
    ttops_json_add_boolean(&json, "passed", found->differences == 0);
    ttops_json_add_integer(&json, "configurations", (int64_t)original->configs.count);
    ttops_json_add_integer(&json, "executions", (int64_t)original->executions.count);
    ttops_json_add_raw(&json, "differences", "%s", ttops_json_finish(&found->json_differences));
    ttops_json_add_raw(&json, "notes", "%s", ttops_json_finish(&found->json_notes));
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
        cli_line("Verified: %zu configuration%s and %zu execution record%s of %s are whole in %s", configurations,
                 ttops_plural(configurations), executions, ttops_plural(executions), found->names[0], other);
}

/* --machine-info is not for this side, where it would hide a loss. */
static ttops_status compare_with_file(const cli_args *args, const ttops_corpus *original,
                                      const ttops_difference_sink *sink, ttops_error *err)
{
    ttops_corpus other = {0};
    ttops_status status = cli_read_corpus(&args->operands[1], 1, NULL, &other, err);

    if (status == TTOPS_OK)
        status = ttops_compare(original, &(ttops_entry_source){ttops_corpus_each, &other}, is_subset, sink, err);
    ttops_corpus_free(&other);
    return status;
}

typedef struct {
    const cli_args *args;
    ttops_db **db;
} stored_side;

/* Opens the database once the file has proved readable. Upstream's exports have no uid until they are imported. */
static ttops_status meet_database(void *ctx, ttops_trace_header *header, ttops_error *err)
{
    const stored_side *stored = ctx;

    if (cli_begin(stored->args, TTOPS_DB_READ, stored->db, err) != TTOPS_OK)
        return err->status;
    return header->trace_uid ? TTOPS_OK : ttops_import_recall_uid(*stored->db, header, stored->args->arena, err);
}

static ttops_status run_verify(const cli_args *args, ttops_error *err)
{
    const char *path = NULL;
    ttops_status status = cli_trace_operand(args, 0, &path, err);
    findings found = {.names = {ttops_input_name(path), ttops_input_name(cli_operand(args, 1, "database"))},
                      .as_json = args->json};
    ttops_difference_sink sink = {receive, &found};
    ttops_corpus original = {0};
    ttops_db *db = NULL;
    ttops_read_options reading;
    stored_side stored = {args, &db};

    ttops_json_begin_array(&found.json_differences, NULL);
    ttops_json_begin_array(&found.json_notes, NULL);
    if (status == TTOPS_OK)
        status = cli_read_options(args, &reading, err);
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
    ttops_buf_free(&found.json_differences.text);
    ttops_buf_free(&found.json_notes.text);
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
    .options = options,
    .run = run_verify,
};
