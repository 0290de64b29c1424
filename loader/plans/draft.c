/* The candidates of a plan, from the traces and the recent results. */
#include <math.h>

#include "loader/plans/plans.h"
#include "loader/verdicts/verdicts.h"
#include "ttops_sql.h"

/* The wall time of a configuration's tests in one run on one kind of card. */
typedef struct {
    uint32_t candidate, card;
    int64_t turn;
    double seconds;
} timing;

typedef struct {
    ttops_draft_plan *draft;
    ttops_intern ids; /* of configurations, numbered as the candidates */
    ttops_intern platforms, cards;
    ttops_array platform_ids[2]; /* the parameters of sql/plan_platforms.sql */
    TTOPS_LIST(timing) timings;
} reader;

static ttops_status add_candidate(void *ctx, const ttops_row *row, ttops_error *err)
{
    enum { HASH, ID, OPERATION, HARDWARE, MESH, EXECUTIONS };
    reader *self = ctx;
    ttops_draft_plan *draft = self->draft;
    int64_t id = ttops_row_integer(row, ID);
    const int64_t platform[] = {ttops_row_integer(row, HARDWARE), ttops_row_integer(row, MESH)};
    ttops_candidate each = {ttops_intern_bytes(&self->platforms, platform, sizeof platform),
                            ttops_intern_string(&draft->operations, ttops_row_text(row, OPERATION)),
                            strtod(ttops_row_text(row, EXECUTIONS), NULL)};

    for (size_t i = 0; each.platform == draft->plan.platforms && i < TTOPS_COUNT(platform); i++)
        ttops_array_add_integer(&self->platform_ids[i], platform[i]);
    (void)ttops_intern_bytes(&self->ids, &id, sizeof id);
    (void)ttops_intern_string(&draft->hashes, ttops_row_text(row, HASH));
    ttops_list_push(&draft->plan.candidates, each);
    draft->plan.platforms = ttops_intern_count(&self->platforms);
    draft->plan.operations = ttops_intern_count(&draft->operations);
    return TTOPS_OK;
}

static ttops_candidate *candidate_with_hash(ttops_draft_plan *draft, const char *hash)
{
    uint32_t number = ttops_intern_find(&draft->hashes, hash, strlen(hash));

    return number == TTOPS_NONE ? NULL : &draft->plan.candidates.items[number];
}

static int64_t turn_of(const reader *self, int64_t age)
{
    return (int64_t)ttops_table_rows(&self->draft->runs) + 1 - age;
}

static ttops_status note_result(void *ctx, const ttops_row *row, ttops_error *err)
{
    enum { ID, AGE, SECONDS, CARD };
    reader *self = ctx;
    int64_t id = ttops_row_integer(row, ID);
    int64_t turn = turn_of(self, ttops_row_integer(row, AGE));
    uint32_t number = ttops_intern_find(&self->ids, &id, sizeof id);
    double seconds = strtod(ttops_row_span(row, SECONDS).data, NULL);

    if (number == TTOPS_NONE)
        return TTOPS_OK;

    ttops_candidate *each = &self->draft->plan.candidates.items[number];
    if (turn > each->last_turn)
        each->last_turn = turn;
    if (seconds > 0)
        ttops_list_push(&self->timings,
                        (timing){number, ttops_intern_string(&self->cards, ttops_row_text(row, CARD)), turn, seconds});
    return TTOPS_OK;
}

static ttops_status note_turn(void *ctx, const ttops_row *row, ttops_error *err)
{
    enum { HASH, AGE };
    reader *self = ctx;
    ttops_candidate *each = candidate_with_hash(self->draft, ttops_row_text(row, HASH));
    int64_t turn = turn_of(self, ttops_row_integer(row, AGE));

    if (each && turn > each->last_turn)
        each->last_turn = turn;
    return TTOPS_OK;
}

static int by_candidate_and_recency(const void *left_item, const void *right_item)
{
    const timing *left = left_item;
    const timing *right = right_item;

    if (left->candidate != right->candidate)
        return TTOPS_ORDER(left->candidate, right->candidate);
    return left->turn != right->turn ? TTOPS_ORDER(right->turn, left->turn) : TTOPS_ORDER(left->card, right->card);
}

/* A configuration costs what its tests took together in the last run that timed it, on the slowest kind of card. */
static void set_costs(reader *self)
{
    const timing *latest = NULL;
    double on_card = 0;

    ttops_list_sort(&self->timings, by_candidate_and_recency);
    for (size_t i = 0; i < self->timings.count; i++) {
        const timing *each = &self->timings.items[i];
        ttops_candidate *candidate = &self->draft->plan.candidates.items[each->candidate];

        if (!latest || latest->candidate != each->candidate)
            latest = each;
        on_card = each->seconds + (each != latest && each[-1].card == each->card ? on_card : 0);
        if (each->turn == latest->turn)
            candidate->seconds = fmax(candidate->seconds, on_card);
    }
}

static ttops_status read_history(ttops_db *db, reader *self, ttops_error *err)
{
    ttops_array runs = ttops_array_of_column(&self->draft->runs, "run_id");
    const char *ids = ttops_array_text(&runs);
    ttops_status status =
        ttops_db_each_row(db, &TTOPS_STATEMENT(ttops_sql_plan_results, NULL, ids), note_result, self, err);

    if (status == TTOPS_OK)
        status = ttops_db_each_row(db, &TTOPS_STATEMENT(ttops_sql_plan_turns, NULL, ids), note_turn, self, err);
    set_costs(self);
    ttops_arrays_free(&runs, 1);
    return status;
}

/* Marks the candidates that have regressed or are in doubt, and gives those that the run missed their turn back. */
static void heed(ttops_draft_plan *draft, const ttops_verdict *verdict)
{
    for (size_t i = 0; i < verdict->doubtful.count; i++) {
        ttops_candidate *each = candidate_with_hash(draft, verdict->doubtful.items[i]);

        if (each)
            each->is_doubtful = true;
    }
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const ttops_finding *finding = &verdict->findings.items[i];
        bool was_cut_short = finding->trouble == TTOPS_TROUBLE_HANG || finding->trouble == TTOPS_TROUBLE_RUNNER;

        for (size_t k = 0; ttops_finding_counts(finding) && k < finding->hashes.count; k++) {
            ttops_candidate *each = candidate_with_hash(draft, finding->hashes.items[k]);

            if (each && ttops_is_regression(finding->kind))
                each->has_regressed = true;
            else if (each && (finding->shard || was_cut_short))
                each->last_turn = 0;
        }
    }
}

/* That of the latest run with these contents, or failing that of the latest. */
static ttops_status heed_verdict(ttops_db *db, const char *contents, ttops_draft_plan *draft, ttops_error *err)
{
    size_t latest = 0;
    const ttops_selection everything = {0};
    ttops_verdict verdict = {0};

    for (size_t row = ttops_table_rows(&draft->runs); row-- > 0;)
        if (ttops_text_order(ttops_table_get(&draft->runs, row, "run_contents"), contents) == 0)
            latest = row;

    ttops_judging judging = {ttops_table_get(&draft->runs, latest, "run_id"), .slowdown = TTOPS_DEFAULT_SLOWDOWN,
                             .selection = &everything, .wants_only_tests = true};
    ttops_status status = ttops_find_plan(db, judging.run_id, &verdict.arena, &judging.plan_id, err);
    if (status == TTOPS_OK)
        status = ttops_judge(db, &judging, &verdict, err);
    heed(draft, &verdict);
    ttops_verdict_free(&verdict);
    return status;
}

ttops_status ttops_draft_plan_read(ttops_db *db, const ttops_selection *selection, const char *contents,
                                   ttops_draft_plan *draft, ttops_error *err)
{
    reader self = {draft};
    const ttops_statement surroundings[] = {
        {ttops_sql_plan_runs, &draft->runs},
        TTOPS_STATEMENT(ttops_sql_plan_sources, &draft->sources, selection->arrays[TTOPS_BY_SOURCE]),
    };
    ttops_statement candidates = TTOPS_STATEMENT(ttops_sql_plan_candidates, NULL, TTOPS_SELECTED(selection));
    ttops_status status = ttops_db_run(db, surroundings, TTOPS_COUNT(surroundings), err);

    if (status == TTOPS_OK)
        status = ttops_db_each_row(db, &candidates, add_candidate, &self, err);
    if (status == TTOPS_OK)
        status = ttops_db_query(db, ttops_sql_plan_platforms, &draft->platforms, err,
                                ttops_array_text(&self.platform_ids[0]), ttops_array_text(&self.platform_ids[1]));
    if (status == TTOPS_OK && ttops_table_rows(&draft->runs) > 0)
        status = read_history(db, &self, err);
    if (status == TTOPS_OK && ttops_table_rows(&draft->runs) > 0)
        status = heed_verdict(db, contents, draft, err);
    ttops_intern_free(&self.ids);
    ttops_intern_free(&self.platforms);
    ttops_intern_free(&self.cards);
    ttops_arrays_free(self.platform_ids, TTOPS_COUNT(self.platform_ids));
    ttops_list_free(&self.timings);
    return status;
}

void ttops_draft_plan_free(ttops_draft_plan *draft)
{
    ttops_plan_free(&draft->plan);
    ttops_intern_free(&draft->hashes);
    ttops_intern_free(&draft->operations);
    ttops_table_free(&draft->platforms);
    ttops_table_free(&draft->runs);
    ttops_table_free(&draft->sources);
}
