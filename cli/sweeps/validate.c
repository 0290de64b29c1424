#include <inttypes.h>
#include <unistd.h>

#include "base/io/io.h"
#include "cli/args/args.h"
#include "cli/operands/operands.h"
#include "cli/output/output.h"
#include "sweep/validate/validate.h"

enum { LONGEST_VALUE_SHOWN = 400 };

static ttops_status ignore_categories(const char *names, ttops_validation_request *request, ttops_error *err)
{
    static const char separators[] = "," TTOPS_SPACES;
    char *copy = strdup(names);
    char *rest = NULL;
    ttops_status status = TTOPS_OK;

    if (!copy)
        return ttops_fail_memory(err);
    for (const char *name = strtok_r(copy, separators, &rest); name; name = strtok_r(NULL, separators, &rest)) {
        ttops_category category;
        if ((status = ttops_category_parse(name, &category, err)) != TTOPS_OK)
            break;
        request->ignored[category] = true;
    }
    free(copy);
    return status;
}

/* Upstream takes "--ignore-categories a b", of which b arrives here as an operand. */
static bool is_further_category(const cli_args *args, const char *operand)
{
    return cli_has(args, OPT_IGNORE_CATEGORIES) && ttops_made_of(operand, "abcdefghijklmnopqrstuvwxyz_") &&
           access(operand, F_OK) != 0;
}

static ttops_status add_file(ttops_validation_request *request, const char *path, ttops_error *err)
{
    if (!request->master)
        request->master = path;
    else if (!ttops_list_push(&request->sweeps, path))
        return ttops_fail_memory(err);
    return TTOPS_OK;
}

/* Likewise "--sweep-trace a b", so in upstream's spelling no operand is the master. */
static ttops_status read_operands(const cli_args *args, ttops_validation_request *request, ttops_error *err)
{
    ttops_status status = TTOPS_OK;

    request->master = args->values[OPT_MASTER_TRACE];
    if (cli_has(args, OPT_SWEEP_TRACE)) {
        request->master = request->master ? request->master : CLI_MASTER;
        status = add_file(request, args->values[OPT_SWEEP_TRACE], err);
    }
    for (size_t i = 0; status == TTOPS_OK && i < args->count; i++)
        status = is_further_category(args, args->operands[i]) ? ignore_categories(args->operands[i], request, err)
                                                              : add_file(request, args->operands[i], err);
    if (status != TTOPS_OK || request->sweeps.count > 0)
        return status;
    ttops_error_set(err, TTOPS_USAGE, "validate needs a master trace and the trace of a sweep");
    ttops_error_hint(err, "usage: ttops validate %s", args->command->operands);
    return TTOPS_USAGE;
}

static ttops_status read_threshold(const char *text, double *threshold, ttops_error *err)
{
    char *end = NULL;

    *threshold = strtod(text, &end);
    if (end != text && *end == '\0' && *threshold >= 0 && *threshold <= 1)
        return TTOPS_OK;
    ttops_error_set(err, TTOPS_USAGE, "--pass-threshold takes a share from 0 to 1, not '%s'", text);
    ttops_error_hint(err, "for 95%%, write 0.95");
    return TTOPS_USAGE;
}

static ttops_status read_request(const cli_args *args, ttops_validation_request *request, ttops_error *err)
{
    const char *ignored = args->values[OPT_IGNORE_CATEGORIES];
    const char *threshold = args->values[OPT_PASS_THRESHOLD];
    const char *report = args->values[OPT_OUTPUT_REPORT];

    if ((ignored && ignore_categories(ignored, request, err) != TTOPS_OK) ||
        (threshold && read_threshold(threshold, &request->threshold, err) != TTOPS_OK) ||
        read_operands(args, request, err) != TTOPS_OK)
        return err->status;
    return cli_check_destination(args, report, CLI_FILE_VALIDATION, NULL, err);
}

static void print_value(const char *side, const char *json)
{
    cli_line("    %-7s %.*s%s", side, LONGEST_VALUE_SHOWN, json ? json : "(absent)",
             json && strlen(json) > LONGEST_VALUE_SHOWN ? "..." : "");
}

static void print_failure(const ttops_validation *validation, const ttops_pairing *pairing)
{
    const ttops_element *claimed = &pairing->master->element;

    cli_line("%s:%" PRIu64 ": %s %.12s differs from %s:%" PRIu64, pairing->sweep.file, pairing->sweep.line,
             pairing->operation, pairing->source_hash, claimed->file, claimed->line);
    for (size_t i = 0; i < pairing->deviation_count; i++) {
        const ttops_deviation *deviation = ttops_pairing_deviation(validation, pairing, i);
        if (validation->request->ignored[deviation->category])
            continue;
        cli_line("  at %s (%s)", deviation->path, ttops_categories[deviation->category].name);
        print_value("master:", deviation->master);
        print_value("sweep:", deviation->sweep);
    }
    cli_blank_line();
}

static void print_table(const ttops_table *table)
{
    if (ttops_table_rows(table) > 0) {
        cli_print_table(table, 0);
        cli_blank_line();
    }
}

/* The verdict comes last, where the log of a failed job opens. */
static void print_summary(const ttops_validation *validation)
{
    size_t total = validation->master.configs.count;
    ttops_buf verdict = {0};

    for (size_t i = 0; i < validation->pairings.count; i++)
        if (validation->pairings.items[i].fails)
            print_failure(validation, &validation->pairings.items[i]);
    print_table(&validation->operations);
    print_table(&validation->categories);

    cli_line("Against the %zu configuration%s of %s:", total, ttops_plural(total),
             ttops_input_name(validation->request->master));
    for (size_t outcome = 0; outcome < TTOPS_OUTCOME_COUNT; outcome++)
        cli_field(ttops_outcome_names[outcome], "%zu", validation->outcomes[outcome]);
    if (validation->by_twin > 0)
        cli_field("by_twin", "%zu of the matches (the same call ran for other hardware)", validation->by_twin);
    if (validation->unclaimed > 0)
        cli_field("unclaimed", "%zu (no sweep_source_hash)", validation->unclaimed);
    ttops_validation_verdict(&verdict, validation);
    ttops_buf_add_char(&verdict, '\n');
    cli_print_raw(&verdict);
}

static void print_validation(const cli_args *args, const ttops_validation *validation)
{
    ttops_buf text = {0};

    if (cli_has(args, OPT_JSON)) {
        ttops_validation_json(&text, validation);
        cli_print_json(&text);
    } else if (cli_has(args, OPT_MARKDOWN)) {
        ttops_validation_markdown(&text, validation);
        cli_print_raw(&text);
    } else {
        print_summary(validation);
    }
}

static ttops_status save_report(const char *path, const ttops_validation *validation, ttops_error *err)
{
    ttops_buf markdown = {0};

    if (ttops_output_is_standard(path))
        cli_print_to_stderr();
    ttops_validation_markdown(&markdown, validation);

    ttops_status status = ttops_output_save(path, &markdown, err);
    ttops_buf_free(&markdown);
    return status;
}

static ttops_status run_validate(const cli_args *args, ttops_error *err)
{
    ttops_validation_request request = {0};
    ttops_validation validation = {0};
    ttops_status status = read_request(args, &request, err);

    if (status == TTOPS_OK)
        status = ttops_validate(&request, &cli_notices, &validation, err);
    if (status == TTOPS_OK && cli_has(args, OPT_OUTPUT_REPORT))
        status = save_report(args->values[OPT_OUTPUT_REPORT], &validation, err);
    if (status == TTOPS_OK) {
        print_validation(args, &validation);
        status = ttops_validation_passed(&validation) ? TTOPS_OK : TTOPS_UNMET;
    }
    ttops_validation_free(&validation);
    ttops_list_free(&request.sweeps);
    return status;
}

const cli_command cli_validate = {
    .name = "validate",
    .operands = "MASTER SWEEP...",
    .summary = "Check that a sweep ran the arguments that it claimed",
    .details =
        "Compares each configuration in the traces of a sweep with the one of MASTER that its sweep_source_hash names, by current or previous hash. Exits 1 on a difference that is not ignored, on coverage under the threshold, or if nothing could be compared. The categories of difference are mesh, tensor_placement, shard_spec, memory_config, extra_key and value.",
    .example = "ttops validate master.json sweep_*.json --ignore-categories mesh --pass-threshold 0.95",
    .max_operands = SIZE_MAX,
    .options = {OPT_IGNORE_CATEGORIES, OPT_PASS_THRESHOLD, OPT_MARKDOWN, OPT_OUTPUT_REPORT, OPT_MASTER_TRACE,
                OPT_SWEEP_TRACE},
    .run = run_validate,
};
