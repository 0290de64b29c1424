#include "sweep/validate/validate.h"

#include "base/formats/formats.h"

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
    out->failed |= shortened.failed;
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
    ttops_buf_add_text(out, "\n## Per-operation summary\n\n"
                            "| Operation | Match | Diff | Missing | Total |\n"
                            "| --- | ---: | ---: | ---: | ---: |\n");
    for (size_t row = 0; row < ttops_table_rows(operations); row++) {
        ttops_buf_add_text(out, "| ");
        ttops_markdown_code(out, ttops_table_cell(operations, row, 0));
        for (size_t column = 1; column < operations->columns.count; column++)
            ttops_buf_printf(out, " | %s", ttops_table_cell(operations, row, column));
        ttops_buf_add_text(out, " |\n");
    }
}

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
    for (size_t i = 0; i < validation->pairings.count && out->size < full; i++) {
        const ttops_pairing *pairing = &validation->pairings.items[i];
        if (pairing->outcome != TTOPS_OUTCOME_MISSING_SWEEP)
            continue;
        ttops_buf_add_text(out, "| ");
        ttops_markdown_code(out, pairing->operation);
        ttops_buf_add_text(out, " | ");
        add_id(out, &pairing->master->element);
        ttops_buf_add_text(out, " | ");
        add_shortened_code(out, ttops_digest_hex(&pairing->master->hash).text, HASH_DIGITS_SHOWN);
        ttops_buf_add_text(out, " |\n");
        left--;
    }
    add_rest(out, left);
    ttops_buf_add_text(out, "\n</details>\n");
}

static void add_categories(ttops_buf *out, const ttops_table *categories)
{
    ttops_buf_add_text(out, "\n## Diff categories\n\n"
                            "| Category | Count | Description |\n"
                            "| --- | ---: | --- |\n");
    for (size_t row = 0; row < ttops_table_rows(categories); row++)
        ttops_buf_printf(out, "| `%s` | %s | %s%s |\n", ttops_table_get(categories, row, "category"),
                         ttops_table_get(categories, row, "count"), ttops_table_get(categories, row, "description"),
                         ttops_table_is_true(categories, row, "ignored") ? " (ignored)" : "");
}

/* Stops once `out` has reached the size `full`, and returns how many deviations it wrote. */
static size_t add_pairing(ttops_buf *out, const ttops_validation *validation, const ttops_pairing *pairing, size_t full)
{
    size_t written = 0;

    ttops_buf_add_text(out, "\n### ");
    ttops_markdown_code(out, pairing->operation);
    ttops_buf_add_text(out, " config_hash ");
    add_shortened_code(out, pairing->source_hash, HASH_DIGITS_SHOWN);
    ttops_buf_add_text(out, "\n\nmaster config_id=");
    add_id(out, &pairing->master->element);
    ttops_buf_add_text(out, ", sweep config_id=");
    add_id(out, &pairing->sweep);
    ttops_buf_add_text(out, "\n\n| Path | Category | Master | Sweep |\n"
                            "| --- | --- | --- | --- |\n");
    do {
        const ttops_deviation *deviation = ttops_pairing_deviation(validation, pairing, written);
        ttops_buf_add_text(out, "| ");
        ttops_markdown_code(out, deviation->path);
        ttops_buf_printf(out, " | `%s` | ", ttops_categories[deviation->category].name);
        add_value(out, deviation->master);
        ttops_buf_add_text(out, " | ");
        add_value(out, deviation->sweep);
        ttops_buf_add_text(out, " |\n");
    } while (++written < pairing->deviation_count && out->size < full);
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
        for (size_t i = 0; i < validation->pairings.count && out->size < full; i++) {
            const ttops_pairing *pairing = &validation->pairings.items[i];
            if (pairing->outcome == TTOPS_OUTCOME_DIFF && pairing->fails == fails_in_turn[turn])
                left -= add_pairing(out, validation, pairing, full);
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
