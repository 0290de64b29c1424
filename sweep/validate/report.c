/* A validation in words, as Markdown and as JSON. */
#include "sweep/validate/validate.h"

enum {
    HASH_DIGITS_SHOWN = 16,
    LONGEST_VALUE_SHOWN = 80,
    LIST_BUDGET = 400 * 1024, /* for each of two lists; GitHub drops a step summary of more than 1 MiB */
};

/* Rounded down, so that 100% means all. */
static void add_coverage(ttops_buf *out, const ttops_validation *validation)
{
    size_t total = validation->master.configs.count;
    uint64_t permille = total > 0 ? UINT64_C(1000) * validation->exercised / total : 0;

    ttops_buf_printf(out, "%.1f%%", (double)permille / 10);
}

void ttops_validation_verdict(ttops_buf *out, const ttops_validation *validation)
{
    size_t matches = validation->outcomes[TTOPS_OUTCOME_MATCH];
    size_t tolerated = validation->outcomes[TTOPS_OUTCOME_DIFF] - validation->failing;

    ttops_buf_add_text(out, ttops_validation_passed(validation) ? "PASS: " : "FAIL: ");
    if (validation->exercised == 0)
        ttops_buf_add_text(out, "nothing was compared, ");
    if (validation->failing > 0)
        ttops_buf_printf(out, "%zu with differences, ", validation->failing);
    if (tolerated > 0)
        ttops_buf_printf(out, "%zu with only ignored differences, ", tolerated);
    ttops_buf_printf(out, "%zu exact match%s; coverage ", matches, matches == 1 ? "" : "es");
    add_coverage(out, validation);
    ttops_buf_printf(out, " (%zu of %zu)", validation->exercised, validation->master.configs.count);
    if (!ttops_validation_covers_enough(validation))
        ttops_buf_printf(out, " is under the threshold of %.15g%%", 100 * validation->request->threshold);
}

static void add_shortened_code(ttops_buf *out, const char *text, int longest)
{
    ttops_buf shortened = {0};

    ttops_buf_printf(&shortened, "%.*s%s", longest, text, strlen(text) > (size_t)longest ? "..." : "");
    ttops_markdown_code(out, ttops_buf_text(&shortened));
    ttops_buf_free(&shortened);
}

static void add_value(ttops_buf *out, const char *json)
{
    if (json)
        add_shortened_code(out, json, LONGEST_VALUE_SHOWN);
    else
        ttops_markdown_text(out, "<missing>");
}

static void add_id(ttops_buf *out, const ttops_element *element)
{
    ttops_markdown_text(out, element->config_id ? element->config_id : "none");
}

static void add_rest(ttops_buf *out, size_t count)
{
    if (count > 0)
        ttops_buf_printf(out, "\n%zu more did not fit; `--json` lists them all.\n", count);
}

static void add_totals(ttops_buf *out, const ttops_validation *validation)
{
    const size_t *outcomes = validation->outcomes;

    ttops_buf_add_text(out, "# Sweep Trace Validation Report\n\n");
    ttops_validation_verdict(out, validation);
    ttops_buf_printf(out, "\n\n- **Total master configs:** %zu\n", validation->master.configs.count);
    ttops_buf_printf(out, "- **Exact matches:** %zu\n", outcomes[TTOPS_OUTCOME_MATCH]);
    ttops_buf_printf(out, "- **With diffs:** %zu\n", outcomes[TTOPS_OUTCOME_DIFF]);
    ttops_buf_printf(out, "- **Not exercised by sweep:** %zu\n", outcomes[TTOPS_OUTCOME_MISSING_SWEEP]);
    ttops_buf_printf(out, "- **Incidental (non-target ops):** %zu\n", outcomes[TTOPS_OUTCOME_INCIDENTAL]);
    ttops_buf_add_text(out, "- **Coverage:** ");
    add_coverage(out, validation);
    ttops_buf_add_char(out, '\n');
}

static void add_operations(ttops_buf *out, const ttops_table *operations)
{
    ttops_column headings[] = {{"Operation", TTOPS_COLUMN_CODE},
                               {"Match", TTOPS_COLUMN_NUMBER},
                               {"Diff", TTOPS_COLUMN_NUMBER},
                               {"Missing", TTOPS_COLUMN_NUMBER},
                               {"Total", TTOPS_COLUMN_NUMBER}};

    ttops_buf_add_text(out, "\n## Per-operation summary\n\n");
    ttops_markdown_table(out, &(ttops_table){{headings, TTOPS_COUNT(headings)}, operations->cells});
}

/* This list and that of the details are cut by the size of their text, so their rows are written one at a time. */
static void add_missing(ttops_buf *out, const ttops_validation *validation)
{
    size_t left = validation->outcomes[TTOPS_OUTCOME_MISSING_SWEEP];
    size_t full = out->size + LIST_BUDGET;

    ttops_buf_printf(out,
                     "\n## Master configs not exercised by sweep\n\n"
                     "No call of the sweep was made for %zu of the master's configurations.\n\n"
                     "<details><summary>Show all</summary>\n\n"
                     "| Operation | Config ID | Config Hash |\n"
                     "| --- | ---: | --- |\n",
                     left);
    for (size_t i = 0; i < validation->judgements.count && out->size < full; i++) {
        const ttops_judgement *judgement = &validation->judgements.items[i];
        if (judgement->outcome != TTOPS_OUTCOME_MISSING_SWEEP)
            continue;
        ttops_buf_add_text(out, "| ");
        ttops_markdown_code(out, judgement->operation);
        ttops_buf_add_text(out, " | ");
        add_id(out, &judgement->master->element);
        ttops_buf_add_text(out, " | ");
        add_shortened_code(out, ttops_digest_hex(&judgement->master->hash).text, HASH_DIGITS_SHOWN);
        ttops_buf_add_text(out, " |\n");
        left--;
    }
    add_rest(out, left);
    ttops_buf_add_text(out, "\n</details>\n");
}

static void add_categories(ttops_buf *out, const ttops_table *categories)
{
    static const ttops_column headings[] = {
        {"Category", TTOPS_COLUMN_CODE}, {"Count", TTOPS_COLUMN_NUMBER}, {"Description", TTOPS_COLUMN_TEXT}};
    ttops_table shown = {0};

    ttops_table_add_columns(&shown, headings, TTOPS_COUNT(headings));
    for (size_t row = 0; row < ttops_table_rows(categories); row++) {
        ttops_table_add(&shown, ttops_table_get(categories, row, "category"));
        ttops_table_add(&shown, ttops_table_get(categories, row, "count"));
        ttops_table_printf(&shown, "%s%s", ttops_table_get(categories, row, "description"),
                           ttops_table_is_true(categories, row, "ignored") ? " (ignored)" : "");
    }
    ttops_buf_add_text(out, "\n## Diff categories\n\n");
    ttops_markdown_table(out, &shown);
    ttops_table_free(&shown);
}

/* Stops once `out` has reached the size `full`, and returns how many deviations it wrote. */
static size_t add_judgement(ttops_buf *out, const ttops_validation *validation, const ttops_judgement *judgement,
                            size_t full)
{
    size_t written = 0;

    ttops_buf_add_text(out, "\n### ");
    ttops_markdown_code(out, judgement->operation);
    ttops_buf_add_text(out, " config_hash ");
    add_shortened_code(out, judgement->source_hash, HASH_DIGITS_SHOWN);
    ttops_buf_add_text(out, "\n\nmaster config_id=");
    add_id(out, &judgement->master->element);
    ttops_buf_add_text(out, ", sweep config_id=");
    add_id(out, &judgement->sweep);
    ttops_buf_add_text(out, "\n\n| Path | Category | Master | Sweep |\n"
                            "| --- | --- | --- | --- |\n");
    do {
        const ttops_deviation *deviation = ttops_judgement_deviation(validation, judgement, written);
        ttops_buf_add_text(out, "| ");
        ttops_markdown_code(out, deviation->path);
        ttops_buf_printf(out, " | `%s` | ", ttops_categories[deviation->category].name);
        add_value(out, deviation->master);
        ttops_buf_add_text(out, " | ");
        add_value(out, deviation->sweep);
        ttops_buf_add_text(out, " |\n");
    } while (++written < judgement->deviation_count && out->size < full);
    return written;
}

/* Those that fail come first, so that ignored differences cannot crowd them out. */
static void add_details(ttops_buf *out, const ttops_validation *validation)
{
    static const bool fails_in_turn[] = {true, false};
    size_t left = validation->deviations.list.count;
    size_t full = out->size + LIST_BUDGET;

    ttops_buf_add_text(out, "\n## Detailed diffs\n");
    for (size_t turn = 0; turn < TTOPS_COUNT(fails_in_turn); turn++) {
        for (size_t i = 0; i < validation->judgements.count && out->size < full; i++) {
            const ttops_judgement *judgement = &validation->judgements.items[i];
            if (judgement->outcome == TTOPS_OUTCOME_DIFF && judgement->fails == fails_in_turn[turn])
                left -= add_judgement(out, validation, judgement, full);
        }
    }
    add_rest(out, left);
}

void ttops_validation_markdown(ttops_buf *out, const ttops_validation *validation)
{
    add_totals(out, validation);
    if (ttops_table_rows(&validation->operations) > 0)
        add_operations(out, &validation->operations);
    if (validation->outcomes[TTOPS_OUTCOME_MISSING_SWEEP] > 0)
        add_missing(out, validation);
    if (validation->outcomes[TTOPS_OUTCOME_DIFF] > 0) {
        add_categories(out, &validation->categories);
        add_details(out, validation);
    }
}

static void add_side(ttops_json_writer *out, const char *side, const ttops_element *element, const char *hash_key,
                     const char *hash)
{
    ttops_json_begin_object(out, side);
    ttops_json_add_string(out, "file", element->file);
    ttops_json_add_integer(out, "line", (int64_t)element->line);
    ttops_json_add_raw(out, "config_id", "%s", element->config_id ? element->config_id : "null");
    ttops_json_add_string(out, hash_key, hash);
    ttops_json_end(out);
}

static void add_difference(ttops_json_writer *out, const ttops_validation *validation, const ttops_deviation *deviation)
{
    ttops_json_begin_object(out, NULL);
    ttops_json_add_string(out, "path", deviation->path);
    ttops_json_add_string(out, "category", ttops_categories[deviation->category].name);
    ttops_json_add_boolean(out, "ignored", validation->request->ignored[deviation->category]);
    if (deviation->master)
        ttops_json_add_raw(out, "master", "%s", deviation->master);
    if (deviation->sweep)
        ttops_json_add_raw(out, "sweep", "%s", deviation->sweep);
    ttops_json_end(out);
}

static void add_result(ttops_json_writer *out, const ttops_validation *validation, const ttops_judgement *judgement)
{
    ttops_json_begin_object(out, NULL);
    ttops_json_add_string(out, "outcome", ttops_outcome_names[judgement->outcome]);
    ttops_json_add_string(out, "operation", judgement->operation);
    if (judgement->master)
        add_side(out, "master", &judgement->master->element, "config_hash",
                 ttops_digest_hex(&judgement->master->hash).text);
    else
        ttops_json_add(out, "master", NULL);
    if (judgement->source_hash)
        add_side(out, "sweep", &judgement->sweep, "sweep_source_hash", judgement->source_hash);
    else
        ttops_json_add(out, "sweep", NULL);
    ttops_json_begin_array(out, "differences");
    for (size_t i = 0; i < judgement->deviation_count; i++)
        add_difference(out, validation, ttops_judgement_deviation(validation, judgement, i));
    ttops_json_end(out);
    ttops_json_end(out);
}

void ttops_validation_add_json(ttops_json_writer *out, const ttops_validation *validation)
{
    ttops_arena numbers = {0};

    ttops_json_begin_object(out, NULL);
    ttops_json_add_boolean(out, "passed", ttops_validation_passed(validation));
    ttops_json_add_integer(out, "configurations", (int64_t)validation->master.configs.count);
    ttops_json_add_integer(out, "exercised", (int64_t)validation->exercised);
    ttops_json_add_integer(out, "by_twin", (int64_t)validation->by_twin);
    ttops_json_add_raw(out, "coverage", "%s", ttops_json_make_double(&numbers, validation->coverage).text);
    ttops_json_add_raw(out, "pass_threshold", "%s",
                       ttops_json_make_double(&numbers, validation->request->threshold).text);
    ttops_json_add_integer(out, "failing", (int64_t)validation->failing);
    ttops_json_add_integer(out, "unclaimed", (int64_t)validation->unclaimed);
    ttops_json_begin_object(out, "outcomes");
    for (size_t outcome = 0; outcome < TTOPS_OUTCOME_COUNT; outcome++)
        ttops_json_add_integer(out, ttops_outcome_names[outcome], (int64_t)validation->outcomes[outcome]);
    ttops_json_end(out);
    ttops_json_add_rows(out, "operations", &validation->operations);
    ttops_json_add_rows(out, "categories", &validation->categories);
    ttops_json_begin_array(out, "results");
    for (size_t i = 0; i < validation->judgements.count; i++)
        add_result(out, validation, &validation->judgements.items[i]);
    ttops_json_end(out);
    ttops_json_end(out);
    ttops_arena_free(&numbers);
}
