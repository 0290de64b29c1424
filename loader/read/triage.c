/* From a test that fails or got worse to what helps to fix it. */
#include <math.h>

#include "loader/read/read.h"
#include "ttops_sql.h"

/* The test, and what counts as fine beside it. */
typedef struct {
    ttops_test_name test;
    const char *run_id;
    const char *metric;   /* that it got worse in, or NULL */
    const char *suspects; /* an array of the hashes that are not fine though they pass */
    bool wants_nearest, wants_commands;
} inquiry;

/* What is compared of a configuration. */
enum { HARDWARE, MESH, RUNNER, PLACES };

typedef struct {
    const char *places[PLACES];
    ttops_json arguments;
} likeness;

typedef struct {
    likeness subject;
    ttops_triage *triage;
    double least; /* the distance of the nearest so far */
    ttops_arena scratch;
} search;

static ttops_status read_arguments(ttops_arena *arena, const char *text, ttops_json *arguments, ttops_error *err)
{
    ttops_json stored;

    if (ttops_json_parse(arena, "a stored configuration", ttops_span_of(text ? text : "{}"), &stored, err) != TTOPS_OK)
        return err->status;
    *arguments = ttops_hashed_form(arena, &stored, TTOPS_RECIPE_CURRENT);
    return TTOPS_OK;
}

static void compare(const likeness *left, const likeness *right, ttops_json_difference_fn *report, void *ctx)
{
    static const char *const names[PLACES] = {"(hardware)", "(mesh)", "(runner)"};
    ttops_buf path = {0};

    (void)ttops_json_diff(&path, &left->arguments, &right->arguments, report, ctx);
    for (size_t i = 0; i < PLACES; i++) {
        ttops_json values[] = {ttops_json_make_string(left->places[i]), ttops_json_make_string(right->places[i])};

        if (!ttops_json_equal(&values[0], &values[1]))
            report(ctx, names[i], &values[0], &values[1]);
    }
    ttops_buf_free(&path);
}

static double count_scalars(const ttops_json *value)
{
    double count = 0;

    if (!value || !ttops_json_is_container(value))
        return value != NULL;
    for (size_t i = 0; i < value->size; i++)
        count += count_scalars(&value->items[i]);
    return count;
}

static bool is_number(const ttops_json *value)
{
    return ttops_json_is(value, TTOPS_JSON_INTEGER) || ttops_json_is(value, TTOPS_JSON_FLOAT);
}

/* Each scalar that differs adds 1; a number from a half up, by how far off it is. */
static void add_distance(void *ctx, const char *path, const ttops_json *left, const ttops_json *right)
{
    double *distance = ctx;

    if (is_number(left) && is_number(right)) {
        double one = strtod(left->text, NULL);
        double other = strtod(right->text, NULL);

        *distance += (1 + fmin(1, fabs(one - other) / (fabs(one) + fabs(other)))) / 2; /* fmin passes over a NaN */
    } else {
        *distance += fmax(1, fmax(count_scalars(left), count_scalars(right)));
    }
}

static void add_difference(void *ctx, const char *path, const ttops_json *left, const ttops_json *right)
{
    const ttops_json *sides[] = {left, right};
    ttops_buf text = {0};

    ttops_table_add(ctx, path);
    for (size_t i = 0; i < TTOPS_COUNT(sides); i++)
        ttops_table_add(ctx, sides[i] ? ttops_json_spell(&text, sides[i], TTOPS_JSON_COMPACT) : NULL);
    ttops_buf_free(&text);
}

static void take_as_nearest(search *state, const char *hash, const likeness *other)
{
    static const ttops_column columns[] = {{"path"}, {"this", TTOPS_COLUMN_JSON}, {"nearest", TTOPS_COLUMN_JSON}};
    ttops_triage *triage = state->triage;

    triage->nearest = ttops_arena_text(&triage->arena, hash);
    ttops_table_free(&triage->differences);
    triage->differences = (ttops_table){0};
    ttops_table_add_columns(&triage->differences, columns, TTOPS_COUNT(columns));
    compare(&state->subject, other, add_difference, &triage->differences);
}

static ttops_status consider(void *ctx, const ttops_row *row, ttops_error *err)
{
    enum { HASH, FIRST_PLACE, ARGUMENTS = FIRST_PLACE + PLACES };
    search *state = ctx;
    const char *hash = ttops_row_text(row, HASH);
    double distance = 0;
    likeness other;

    ttops_arena_reset(&state->scratch);
    for (int i = 0; i < PLACES; i++)
        other.places[i] = ttops_row_text(row, FIRST_PLACE + i);
    if (read_arguments(&state->scratch, ttops_row_text(row, ARGUMENTS), &other.arguments, err) != TTOPS_OK)
        return err->status;
    compare(&state->subject, &other, add_distance, &distance);
    if (distance < state->least || (distance == state->least && ttops_text_order(hash, state->triage->nearest) < 0)) {
        state->least = distance;
        take_as_nearest(state, hash, &other);
    }
    return TTOPS_OK;
}

static ttops_status find_nearest(ttops_db *db, const inquiry *asked, const ttops_table *subject, ttops_triage *triage,
                                 ttops_error *err)
{
    const char *card = asked->test.card ? asked->test.card : "n/a";
    bool is_pcc =
        ttops_text_order(asked->metric, ttops_metric_name(TTOPS_METRIC_PCC)) == 0; /* and so in no `metrics` */
    ttops_statement candidates = TTOPS_STATEMENT(ttops_sql_triage_candidates, NULL, asked->test.hash, asked->run_id,
                                                 asked->suspects, card, is_pcc ? NULL : asked->metric);
    search state = {
        {{ttops_table_get(subject, 0, "hardware"), ttops_table_get(subject, 0, "mesh"), card}}, triage, INFINITY};
    ttops_status status =
        read_arguments(&triage->arena, ttops_table_get(subject, 0, "arguments"), &state.subject.arguments, err);

    triage->has_sought_nearest = true;
    if (status == TTOPS_OK)
        status = ttops_db_each_row(db, &candidates, consider, &state, err);
    ttops_arena_free(&state.scratch);
    return status;
}

static ttops_status inquire(ttops_db *db, const inquiry *asked, ttops_triage *triage, ttops_error *err)
{
    ttops_table subject = {0};
    ttops_status status = ttops_db_query(db, ttops_sql_triage_subject, &subject, err, asked->test.hash);
    bool is_traced = status == TTOPS_OK && ttops_table_rows(&subject) > 0;

    if (is_traced && asked->wants_nearest)
        status = find_nearest(db, asked, &subject, triage, err);
    if (status == TTOPS_OK && asked->wants_commands)
        ttops_vector_commands(&(ttops_vector){asked->test.name, asked->test.hash, asked->test.suite,
                                              ttops_table_get(&subject, 0, "mesh"), asked->metric, is_traced},
                              &triage->arena, &triage->commands);
    ttops_table_free(&subject);
    return status;
}

ttops_status ttops_triage_configuration(ttops_db *db, const char *hash, ttops_triage *triage, ttops_error *err)
{
    ttops_table test = {0};
    ttops_status status = ttops_db_query(db, ttops_sql_triage_test, &test, err, hash);

    if (status == TTOPS_OK && ttops_table_rows(&test) > 0) {
        inquiry asked = {.test = {ttops_table_get(&test, 0, "test"), ttops_table_get(&test, 0, "suite"),
                                  ttops_table_get(&test, 0, "card_type"), hash},
                         .run_id = ttops_table_get(&test, 0, "run_id"),
                         .wants_nearest = ttops_table_is_true(&test, 0, "has_failed"),
                         .wants_commands = true};

        triage->error = ttops_arena_text(&triage->arena, ttops_table_get(&test, 0, "error"));
        status = inquire(db, &asked, triage, err);
    }
    ttops_table_free(&test);
    return status;
}

/* A runner's trouble says nothing of the configurations that met with it. */
static void add_suspects(ttops_array *hashes, const ttops_verdict *verdict, const ttops_finding *own)
{
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const ttops_finding *each = &verdict->findings.items[i];

        if (each == own || (each->state != TTOPS_FIXED && each->kind != TTOPS_INFRASTRUCTURE))
            for (size_t j = 0; j < each->hashes.count; j++)
                ttops_array_add(hashes, each->hashes.items[j]);
    }
}

ttops_status ttops_triage_finding(ttops_db *db, const ttops_table *run, const ttops_verdict *verdict,
                                  const ttops_finding *finding, ttops_triage *triage, ttops_error *err)
{
    const ttops_test_name *test = &finding->example;
    ttops_array suspects = {0};

    triage->error = finding->error;
    if (!test->hash)
        return TTOPS_OK;
    add_suspects(&suspects, verdict, finding);

    inquiry asked = {.test = *test,
                     .run_id = ttops_table_get(run, 0, "run_id"),
                     .metric = finding->metric,
                     .suspects = ttops_array_text(&suspects),
                     .wants_nearest = finding->kind != TTOPS_INFRASTRUCTURE && finding->state != TTOPS_FIXED,
                     .wants_commands = !ttops_table_is_true(run, 0, "is_replay")};
    ttops_status status =
        ttops_db_query(db, ttops_sql_triage_history, &triage->history, err, test->hash, asked.run_id, test->name,
                       test->suite, test->card, finding->metric, finding->last_good_run, finding->first_run);
    if (status == TTOPS_OK)
        status = inquire(db, &asked, triage, err);
    ttops_arrays_free(&suspects, 1);
    return status;
}

void ttops_triage_free(ttops_triage *triage)
{
    ttops_table_free(&triage->history);
    ttops_table_free(&triage->differences);
    ttops_list_free(&triage->commands);
    ttops_arena_free(&triage->arena);
}
