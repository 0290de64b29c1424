/* A verdict as JUnit XML, within the schema of Jenkins's xUnit plugin. */
#include <inttypes.h>

#include "sweep/verdict/verdict.h"

typedef enum { PASSED, FAILED, SKIPPED, RESULTS } result;

typedef struct {
    ttops_buf cases;
    size_t counts[RESULTS];
    ttops_arena arena;
} suite;

/* XML 1.0 has no way to write most controls, not even as references, so they are spelt as the terminal shows them. A
 * parser turns a line break in an attribute into a space, unless it is a reference. */
static void add_text(ttops_buf *out, const char *text, bool is_attribute)
{
    for (size_t left = strlen(text), length = 0; left > 0; text += length, left -= length) {
        uint32_t code = 0;

        length = ttops_utf8_decode(text, left, &code);
        if (length == 0) {
            ttops_buf_printf(out, "\\x%02x", (unsigned char)*text);
            length = 1;
        } else if (code == '<' || code == '>' || code == '&') {
            ttops_buf_add_text(out, code == '<' ? "&lt;" : code == '>' ? "&gt;" : "&amp;");
        } else if (code == '"' || code == '\n' || code == '\t') {
            ttops_buf_printf(out, is_attribute ? "&#%d;" : "%c", *text);
        } else if (ttops_is_control(code) || code == 0xfffe || code == 0xffff) {
            ttops_buf_printf(out, "\\u%04" PRIx32, code);
        } else {
            ttops_buf_add(out, text, length);
        }
    }
}

static void add_attribute(ttops_buf *out, const char *name, const char *value)
{
    ttops_buf_printf(out, " %s=\"", name);
    add_text(out, value, true);
    ttops_buf_add_char(out, '"');
}

/* Some systems show the message and others only the details, so those must say it all. */
static void add_case(suite *all, const char *group, const char *name, result outcome, const char *message,
                     const char *details)
{
    const char *element = outcome == FAILED ? "failure" : "skipped";
    ttops_buf *out = &all->cases;

    all->counts[outcome]++;
    ttops_buf_printf(out, "    <testcase classname=\"ttops.%s\"", group);
    add_attribute(out, "name", name);
    if (outcome == PASSED) {
        ttops_buf_add_text(out, " time=\"0\"/>\n");
        return;
    }
    ttops_buf_printf(out, " time=\"0\">\n      <%s", element);
    add_attribute(out, "message", message);
    ttops_buf_add_char(out, '>');
    add_text(out, details, false);
    ttops_buf_printf(out, "</%s>\n    </testcase>\n", element);
}

/* It is named by what never changes, so that a CI system can tell how long it has failed. */
static void add_finding(suite *all, const ttops_bulletin *bulletin, const ttops_finding *finding)
{
    ttops_arena *arena = &all->arena;
    ttops_finding_words words = ttops_describe_finding(arena, finding);
    const char *state = ttops_finding_state_name(finding->state);
    const char *const lines[][2] = {
        {"state", state},          {"affects", words.extent},
        {"where", words.scope},    {"began", words.since},
        {"cost", words.cost},      {"reason", finding->reason},
        {"until", finding->until}, {"next", ttops_bulletin_command(arena, bulletin, "show", finding)},
        {"error", finding->error},
    };
    result outcome = ttops_finding_leads(bulletin->verdict, finding) ? FAILED
                     : finding->state == TTOPS_FIXED                 ? PASSED
                                                                     : SKIPPED;
    ttops_buf details = {0};

    ttops_buf_add_text(&details, words.gist);
    for (size_t i = 0; i < TTOPS_COUNT(lines); i++)
        if (lines[i][1])
            ttops_buf_printf(&details, "\n%s: %s", lines[i][0], lines[i][1]);
    add_case(all, "findings",
             ttops_arena_printf(arena, "%s %s", ttops_finding_kind_name(finding->kind), finding->id.text), outcome,
             ttops_arena_printf(arena, "%s, in %s: %s", state, words.extent, words.gist), ttops_buf_text(&details));
    ttops_buf_free(&details);
}

void ttops_write_junit(ttops_buf *out, const ttops_bulletin *bulletin)
{
    const ttops_verdict *verdict = bulletin->verdict;
    ttops_buf headline = {0};
    suite all = {0};

    /* A run that could not be judged may have no finding, and must not look like a pass. */
    ttops_verdict_headline(&headline, verdict);
    add_case(&all, "verdict", "verdict", verdict->kind == TTOPS_CLEAN ? PASSED : FAILED, ttops_buf_text(&headline),
             ttops_arena_printf(&all.arena, "%s\nsweep run: %s", ttops_buf_text(&headline), bulletin->run));
    for (const ttops_gate *gate = bulletin->gates; gate < bulletin->gates + bulletin->gate_count; gate++)
        add_case(&all, "gates", gate->name, gate->passed ? PASSED : FAILED, gate->message, gate->message);
    for (size_t i = 0; i < verdict->findings.count; i++)
        add_finding(&all, bulletin, &verdict->findings.items[i]);

    const char *totals =
        ttops_arena_printf(&all.arena, "name=\"ttops\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" time=\"0\"",
                           all.counts[PASSED] + all.counts[FAILED] + all.counts[SKIPPED], all.counts[FAILED]);
    ttops_buf_printf(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n", totals);
    ttops_buf_printf(out, "  <testsuite %s skipped=\"%zu\">\n", totals, all.counts[SKIPPED]);
    ttops_buf_add(out, all.cases.data, all.cases.size);
    ttops_buf_add_text(out, "  </testsuite>\n</testsuites>\n");
    ttops_buf_free(&headline);
    ttops_buf_free(&all.cases);
    ttops_arena_free(&all.arena);
}
