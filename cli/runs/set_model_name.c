#include "cli/database/database.h"
#include "cli/output/output.h"
#include "loader/runs/runs.h"

static struct {
    const char *name, *manifest;
    ttops_model_selector model;
} given;

static const cli_option options[] = {
    {"model-name", "NAME", "the name to give it", CLI_TEXT(&given.name)},
    {"model-id", "ID", "the model with this id", CLI_TEXT(&given.model.id)},
    {"source-file", "PATH", "the model with this source file", CLI_TEXT(&given.model.source_file)},
    {"hf-model", "ID", "the model with this Hugging Face id", CLI_TEXT(&given.model.hf_identifier)},
    {"manifest", "FILE", "the manifest to look for the old name in", CLI_TEXT(&given.manifest)},
    {0},
};

/* A name must be one that can be typed in a list with commas. */
static bool is_usable(ttops_span name)
{
    uint32_t code = 0;

    for (size_t offset = 0, length = 0; offset < name.size; offset += length) {
        length = ttops_utf8_decode(name.data + offset, name.size - offset, &code);
        if (length == 0 || code == ',' || ttops_is_control(code))
            return false;
    }
    return name.size > 0 && name.size <= TTOPS_MAX_NAME;
}

static ttops_status read_name(char name[TTOPS_MAX_NAME + 1], ttops_error *err)
{
    if (!given.name)
        return ttops_fail(err, TTOPS_USAGE, "set-model-name needs --model-name NAME");

    ttops_span typed = ttops_span_trim(ttops_span_of(given.name));
    if (!is_usable(typed))
        return ttops_fail(err, TTOPS_USAGE,
                          "--model-name takes 1 to %d bytes of text without commas or control characters",
                          TTOPS_MAX_NAME);
    for (size_t i = 0; i < typed.size; i++)
        name[i] = ttops_lower(typed.data[i]);
    name[typed.size] = '\0';
    return TTOPS_OK;
}

static ttops_status check_selector(ttops_model_selector *selector, ttops_error *err)
{
    if (selector->id) {
        *selector = (ttops_model_selector){.id = selector->id};
        return cli_check_id("--model-id", selector->id, err);
    }
    if (selector->source_file || selector->hf_identifier)
        return TTOPS_OK;
    ttops_error_set(err, TTOPS_USAGE, "say which model, with --model-id, --source-file or --hf-model");
    ttops_error_hint(err, "'ttops query models' lists them");
    return TTOPS_USAGE;
}

static void warn_of_mention(const ttops_manifest *manifest, ttops_mentions models, const char *previous,
                            const char *name)
{
    const ttops_mention *mention = ttops_mentions_find(models, previous);

    if (mention && strcmp(previous, name) != 0)
        ttops_text_file_warn(&manifest->file, mention->place, &cli_notices, "change '%s' to '%s' here too", previous,
                             name);
}

static void report(const cli_args *args, const ttops_db *db, const ttops_manifest *manifest, const ttops_table *model,
                   const char *name)
{
    const char *previous = ttops_table_get(model, 0, "previous_name");
    ttops_json_writer json = {0};

    for (size_t i = 0; i < manifest->targets.count; i++)
        warn_of_mention(manifest, manifest->targets.items[i].models, previous, name);
    for (size_t i = 0; i < manifest->registry.count; i++)
        warn_of_mention(manifest, manifest->registry.items[i].models, previous, name);
    if (!args->json) {
        cli_line("Renamed model %s from %s to %s", ttops_table_get(model, 0, "model_id"), previous, name);
        cli_print_database(db);
        return;
    }
    ttops_json_begin_object(&json, NULL);
    ttops_json_add_integer(&json, "model_id", ttops_table_get_integer(model, 0, "model_id"));
    ttops_json_add_string(&json, "model", name);
    ttops_json_add_string(&json, "previous_name", previous);
    cli_add_database(&json, db);
    cli_print_json(&json);
}

static ttops_status run_set_model_name(const cli_args *args, ttops_error *err)
{
    char name[TTOPS_MAX_NAME + 1];
    ttops_manifest manifest = {0};
    ttops_table model = {0};
    ttops_db *db = NULL;
    ttops_status status = read_name(name, err);

    if (status == TTOPS_OK)
        status = check_selector(&given.model, err);
    if (status == TTOPS_OK)
        status = cli_consult_manifest(given.manifest, &manifest, err);
    if (status == TTOPS_OK)
        status = cli_begin(args, TTOPS_DB_CHANGE, &db, err);
    if (status == TTOPS_OK)
        status = ttops_rename_model(db, &given.model, name, &model, err);
    if (status == TTOPS_OK)
        status = ttops_db_commit(db, err);
    if (status == TTOPS_OK)
        report(args, db, &manifest, &model, name);
    ttops_table_free(&model);
    ttops_manifest_free(&manifest);
    ttops_db_close(db);
    return status;
}

const cli_command cli_set_model_name = {
    .name = "set-model-name",
    .operands = "",
    .summary = "Give a model the name that manifests know it by",
    .details =
        "Choose the model with --model-id, or else with --source-file, --hf-model or both. The name is put in lowercase, and later loads keep it.",
    .example = "ttops set-model-name --hf-model openai/whisper-large-v3 --model-name whisper",
    .uses_database = true,
    .options = options,
    .run = run_set_model_name,
};
