/* A condition, and on each further line the body of a configuration. A mistake has its column; `not` selects just the
 * rest; and the condition that is found for the lines with a space before them selects what it counted. */
#include "tests/fuzz/fuzz.h"
#include "tracer/condition/condition.h"

enum { MOST_ROWS = 16 };

static const char *const operations[] = {"ttnn.linear", "ttnn::slice"};

typedef struct {
    ttops_subject subjects[MOST_ROWS];
    ttops_example examples[MOST_ROWS];
    uint32_t count;
} sample;

static void require_located(const ttops_error *err)
{
    require(err->status == TTOPS_USAGE);
    require(ttops_starts_with(err->message, "in the condition at column ") || strstr(err->message, "at most"));
}

static void apply(const char *text, sample *rows)
{
    ttops_condition *condition = NULL;
    ttops_condition *opposite = NULL;
    ttops_error err;

    if (ttops_condition_parse(text, &condition, &err) != TTOPS_OK) {
        require_located(&err);
        return;
    }
    if (ttops_condition_parse(ttops_arena_printf(fuzz_arena(), "not (%s)", text), &opposite, &err) != TTOPS_OK)
        require(strstr(err.message, "at most"));
    for (ttops_subject *subject = rows->subjects; subject < rows->subjects + rows->count; subject++) {
        ttops_condition_learn(condition, subject);

        bool holds = ttops_condition_holds(condition, subject);
        require(!holds || ttops_condition_admits(condition, subject->operation));
        require(!opposite || holds != ttops_condition_holds(opposite, subject));
    }
    if (ttops_condition_check(condition, &err) != TTOPS_OK)
        require_located(&err);
    ttops_condition_free(condition);
    ttops_condition_free(opposite);
}

static void require_counted(const ttops_separation *found, sample *rows)
{
    ttops_condition *condition = NULL;
    size_t selected[2] = {0};
    ttops_error err;

    require_ok(ttops_condition_parse(found->condition, &condition, &err), &err);
    for (size_t i = 0; i < rows->count; i++)
        selected[rows->examples[i].is_affected] += ttops_condition_holds(condition, &rows->subjects[i]);
    require(selected[true] == found->affected_selected && selected[false] == found->healthy_selected);
    ttops_condition_free(condition);
}

static void explain(sample *rows)
{
    ttops_intern known = {0};

    for (size_t i = 0; i < TTOPS_COUNT(operations); i++)
        (void)ttops_intern_string(&known, operations[i]);

    ttops_facts *facts = ttops_facts_new(&known);
    for (size_t i = 0; i < rows->count; i++)
        ttops_facts_add(facts, &rows->subjects[i]);

    ttops_separation found = ttops_separate(facts, rows->examples, rows->count, fuzz_arena());
    if (found.condition)
        require_counted(&found, rows);
    ttops_facts_free(facts);
    ttops_intern_free(&known);
}

void fuzz(ttops_span input)
{
    sample rows = {0};
    ttops_span text = {"", 0};
    ttops_span line;
    ttops_error err;

    (void)ttops_span_split(&input, '\n', &text);
    while (rows.count < MOST_ROWS && ttops_span_split(&input, '\n', &line)) {
        if (line.size == 0 ||
            !fuzz_accepted(ttops_subject_start(&rows.subjects[rows.count], operations[line.data[line.size - 1] == ' '],
                                               line, &err),
                           &err))
            continue;
        rows.examples[rows.count] = (ttops_example){rows.count, line.data[0] == ' '};
        rows.count++;
    }
    apply(fuzz_text(text), &rows);
    explain(&rows);
    for (size_t i = 0; i < MOST_ROWS; i++)
        ttops_subject_free(&rows.subjects[i]);
}
