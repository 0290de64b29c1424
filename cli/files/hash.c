#include "base/json/json.h"
#include "cli/args/args.h"
#include "cli/output/output.h"
#include "tracer/read/read.h"

/* JSON is printed as it goes too, an object to a line, so that memory does not follow the file. */
static void print_object(const ttops_config *config, const char *hash, bool is_first)
{
    ttops_buf json = {0};

    ttops_buf_printf(&json, "%s\n  {\"operation\": ", is_first ? "[" : ",");
    ttops_json_write_string(&json, config->record->operation, TTOPS_JSON_PYTHON);
    ttops_buf_printf(&json, ", \"index\": %zu, \"config_hash\": \"%s\", \"recorded_hash\": ", config->record->index,
                     hash);
    ttops_json_write_string(&json, config->recorded_hash, TTOPS_JSON_PYTHON);
    ttops_buf_printf(&json, ", \"recipe\": \"%s\"}", ttops_recipe_name(config->recorded_recipe));
    cli_print_raw(&json);
}

typedef struct {
    bool as_json;
    size_t printed;
} listing;

static ttops_status print_hashes(void *ctx, const ttops_config *config, ttops_error *err)
{
    listing *list = ctx;

    for (size_t i = 0; i < config->identity_count; i++, list->printed++) {
        ttops_hex hash = ttops_digest_hex(&config->identities[i].hash);
        if (list->as_json)
            print_object(config, hash.text, list->printed == 0);
        else
            cli_line("%s %s %s", config->record->operation, hash.text, ttops_recipe_name(config->recorded_recipe));
    }
    return TTOPS_OK;
}

static ttops_status run_hash(const cli_args *args, ttops_error *err)
{
    listing list = {.as_json = cli_has(args, OPT_JSON)};
    ttops_read_options options = {.notices = &cli_notices};

    if (ttops_trace_read(args->operands[0], &options, print_hashes, &list, NULL, NULL, err) != TTOPS_OK)
        return err->status;
    if (list.as_json && list.printed > 0)
        cli_heading("]");
    else if (list.as_json)
        cli_line("[]");
    return TTOPS_OK;
}

const cli_command cli_hash = {
    .name = "hash",
    .operands = "FILE",
    .summary = "Print the hash of each configuration",
    .details =
        "Each line has the operation, the computed hash, and the newest recipe that reproduces the hash recorded in the file: G1 to G5, unknown, or none.",
    .example = "ttops hash llama.json",
    .min_operands = 1,
    .max_operands = 1,
    .run = run_hash,
};
