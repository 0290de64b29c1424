/* The condition that tells affected configurations from healthy ones is the shortest description of which is which: the
 * bits of its terms, and the bits that list those it gets wrong. So a term must save more than it costs, a few wrong
 * labels are cheaper to list than to explain, and a condition that is longer than a list of the affected is none.
 *
 * A beam search adds one term at a time. Then each term of the best is chosen again in view of the others. */
#include <math.h>

#include "tracer/condition/facts.h"

enum { MOST_TERMS = 3, MOST_MEMBERS = 4, BEAM_WIDTH = 6, MOST_PLAIN_VALUES = 4, FEWEST_FOR_A_PATTERN = 3 };

static const double FIELD_BITS = 3;     /* to name a common field */
static const double JOIN_BITS = 2;      /* for each term after the first, which had more chances to fit by luck */
static const double LEAST_SHARE = 0.7;  /* of the affected that are selected, and of the selected that are affected */
static const double WHOLE_SHARE = 0.85; /* the latter, to blame operations as a whole */
static const double STRAY_SHARE = 0.1;  /* of the affected, in an operation that may have nothing to do with them */

typedef struct {
    uint32_t affected, healthy;
} tally;

typedef enum { AMONG, NOT_AMONG, ABOVE, BELOW } term_type;

typedef struct {
    const ttops_fact_field *field;
    term_type type;
    uint32_t first, end;            /* a row must have one of these facts, */
    uint32_t members[MOST_MEMBERS]; /* and of these if there are any; for NOT_AMONG it must not */
    uint32_t member_count;
    double below, above; /* the gap that a threshold lies in */
    double bits;
    bool is_plain; /* one value of a few */
    bool is_everywhere;
} term;

typedef struct {
    term terms[MOST_TERMS];
    size_t count;
    tally selected;
    double bits; /* with the mistakes */
} rule;

typedef struct {
    rule rules[BEAM_WIDTH]; /* the shortest first */
    size_t count;
} beam;

typedef struct {
    const ttops_facts *facts;
    TTOPS_LIST(ttops_example) examples;
    tally all;
    tally *by_family, *by_fact;
    bool *is_named;     /* for each family, whether the condition names it */
    double *field_bits; /* infinite for one that cannot be used */
} search;

static uint32_t total(tally some)
{
    return some.affected + some.healthy;
}

static tally plus(tally left, tally right)
{
    return (tally){left.affected + right.affected, left.healthy + right.healthy};
}

static tally minus(tally left, tally right)
{
    return (tally){left.affected - right.affected, left.healthy - right.healthy};
}

static tally tally_of(const ttops_example *example)
{
    return (tally){example->is_affected, !example->is_affected};
}

/* Lengths */

/* To say how many of these are of the rarer kind, and which. */
static double list_bits(const search *in, tally some)
{
    const double *log_factorials = in->facts->log_factorials;
    uint32_t fewer = some.affected < some.healthy ? some.affected : some.healthy;
    double count_bits = fewer == 0 ? 0 : 1 + log_factorials[fewer] - log_factorials[fewer - 1];

    return count_bits + log_factorials[total(some)] - log_factorials[some.affected] - log_factorials[some.healthy];
}

static double mistake_bits(const search *in, tally selected)
{
    return list_bits(in, selected) + list_bits(in, minus(in->all, selected));
}

static double term_bits(const rule *some)
{
    double bits = 0;

    for (size_t i = 0; i < some->count; i++)
        bits += some->terms[i].bits + (i > 0 ? JOIN_BITS : 0);
    return bits;
}

/* Kernels are chosen by a tensor's type, layout, memory and last two extents, and by the chip. Other fields cost more,
 * which settles the many ties between fields that go together. */
static double rarity_bits(const char *field)
{
    static const char *const common[] = {".dtype",       ".layout",    ".memory_layout",
                                         ".buffer_type", ".shape[-1]", ".shape[-2]"};
    const char *part = strchr(field, '.');

    for (size_t i = 0; part && i < TTOPS_COUNT(common); i++)
        if (strcmp(part, common[i]) == 0)
            return ttops_starts_with(field, "arg") ? 0 : 0.5;
    if (strcmp(field, "hardware") == 0)
        return 0;
    return part || strchr(field, '[') || ttops_argument_index(field) >= 0 ? 2 : 1;
}

/* Selecting */

static bool term_takes(const term *one, const ttops_fact_row *row)
{
    for (size_t i = 0; i < row->count; i++) {
        uint32_t fact = row->facts[i];
        if (fact - one->first >= one->end - one->first)
            continue;

        bool is_member = one->member_count == 0;
        for (size_t j = 0; j < one->member_count; j++)
            is_member |= one->members[j] == fact;
        if (is_member)
            return one->type != NOT_AMONG;
    }
    return one->type == NOT_AMONG;
}

/* The example's row, if the rule selects it. */
static const ttops_fact_row *selected_row(const search *in, const rule *some, const ttops_example *example)
{
    const ttops_fact_row *row = &in->facts->rows.items[example->row];
    bool is_taken = in->is_named[row->family];

    for (size_t i = 0; is_taken && i < some->count; i++)
        is_taken = term_takes(&some->terms[i], row);
    return is_taken ? row : NULL;
}

/* Counts what the rule selects, in all and by fact. */
static void measure(search *in, rule *some)
{
    some->selected = (tally){0};
    memset(in->by_fact, 0, in->facts->facts.count * sizeof *in->by_fact);
    for (size_t i = 0; i < in->examples.count; i++) {
        const ttops_fact_row *row = selected_row(in, some, &in->examples.items[i]);
        tally one = tally_of(&in->examples.items[i]);
        if (!row)
            continue;
        some->selected = plus(some->selected, one);
        for (size_t j = 0; j < row->count; j++)
            in->by_fact[row->facts[j]] = plus(in->by_fact[row->facts[j]], one);
    }
    some->bits = term_bits(some) + mistake_bits(in, some->selected);
}

/* Whether `rest`, which follows a tensor and a dot, is a facet or an item of one. */
static bool is_facet_path(const char *rest)
{
    size_t size = strcspn(rest, "[");

    for (const char *const *facet = ttops_facets; *facet; facet++)
        if (ttops_span_is((ttops_span){rest, size}, *facet))
            return true;
    return false;
}

/* A field cannot be used if some example leaves it out, since a condition would select more than was counted. */
static void price_fields(search *in)
{
    const ttops_fact_field *fields = in->facts->fields.items;
    size_t count = in->facts->fields.count;

    measure(in, &(rule){0});
    for (size_t i = 0; i < count; i++)
        in->field_bits[i] = FIELD_BITS + rarity_bits(fields[i].name);
    for (size_t i = 0; i < count; i++) {
        for (uint32_t fact = fields[i].first; ttops_ends_with(fields[i].name, ".") && fact < fields[i].end; fact++) {
            bool omits_all = ttops_text_order(in->facts->facts.items[fact].text, TTOPS_OMITS_ALL) == 0;
            if (total(in->by_fact[fact]) == 0)
                continue;
            for (size_t j = i; j < count && ttops_starts_with(fields[j].name, fields[i].name); j++)
                if (omits_all || !is_facet_path(fields[j].name + strlen(fields[i].name)))
                    in->field_bits[j] = INFINITY;
        }
    }
}

/* Choosing one more term */

/* The terms of one field, among what a rule selects. */
typedef struct {
    const search *in;
    const ttops_fact_field *field;
    tally selected, present, numeric;
    uint32_t values, numbers; /* distinct ones */
    bool is_single;           /* no row has two values, so tallies may be added */
    double bits;              /* of the field and one value */

    term best;
    tally best_selected;
    double best_bits;
} choice;

static void consider(choice *among, const term *one, tally selected)
{
    /* Lengths are blind to which side is which. */
    if ((uint64_t)selected.affected * total(among->selected) <= (uint64_t)among->selected.affected * total(selected))
        return;

    double bits = one->bits + mistake_bits(among->in, selected);
    if (bits < among->best_bits) {
        among->best = *one;
        among->best_selected = selected;
        among->best_bits = bits;
    }
}

static void consider_values(choice *among)
{
    const ttops_fact_field *field = among->field;
    bool has_few = among->values <= MOST_PLAIN_VALUES;
    term set = {.field = field, .type = AMONG, .first = field->first, .end = field->end};
    term one = {.field = field, .is_everywhere = among->is_single && total(among->present) == total(among->selected)};
    tally in_set = {0};

    for (uint32_t i = field->first; i < field->end; i++) {
        const ttops_fact *fact = &among->in->facts->facts.items[i];
        tally with = among->in->by_fact[i];
        if (total(with) == 0 || !fact->text)
            continue;
        one.first = i;
        one.end = i + 1;
        one.type = AMONG;
        one.bits = among->bits + (fact->is_number && !has_few ? 2 : 0); /* limits are likelier than lone numbers */
        one.is_plain = has_few && !strchr(field->name, '[');
        consider(among, &one, with);
        one.type = NOT_AMONG;
        one.bits += 1.5;
        one.is_plain = false;
        consider(among, &one, minus(among->selected, with));
        if (with.affected > with.healthy && set.member_count++ < MOST_MEMBERS) {
            set.members[set.member_count - 1] = i;
            in_set = plus(in_set, with);
        }
    }
    if (among->is_single && among->numbers <= 2 * MOST_MEMBERS && set.member_count > 1 &&
        set.member_count <= MOST_MEMBERS) {
        set.bits = among->bits + (set.member_count - 1) * (2 + log2(among->values));
        consider(among, &set, in_set);
    }
}

static void consider_thresholds(choice *among)
{
    const ttops_fact *facts = among->in->facts->facts.items;
    uint32_t first = among->field->first + !facts[among->field->first].text;
    uint32_t end = first;
    term one = {.field = among->field, .bits = among->bits + 0.5};
    tally lower = {0};

    while (end < among->field->end && facts[end].is_number)
        end++;
    for (uint32_t i = first; i < end; i++) {
        if (total(among->in->by_fact[i]) == 0)
            continue;
        one.above = facts[i].number;
        if (total(lower) > 0 && one.below < one.above && fabs(one.below) < 0x1p52 && fabs(one.above) < 0x1p52) {
            one.type = ABOVE;
            one.first = i;
            one.end = end;
            consider(among, &one, minus(among->numeric, lower));
            one.type = BELOW;
            one.first = first;
            one.end = i;
            consider(among, &one, lower);
        }
        lower = plus(lower, among->in->by_fact[i]);
        one.below = one.above;
    }
}

static choice choose_term(const search *in, size_t field, tally selected)
{
    choice among = {in, &in->facts->fields.items[field], selected, .is_single = true, .best_bits = INFINITY};

    for (uint32_t i = among.field->first; i < among.field->end; i++) {
        const ttops_fact *fact = &in->facts->facts.items[i];
        if (total(in->by_fact[i]) == 0)
            continue;
        among.is_single &= fact->text != NULL;
        among.values += fact->text != NULL;
        among.numbers += fact->is_number;
        among.present = plus(among.present, in->by_fact[i]);
        if (fact->is_number)
            among.numeric = plus(among.numeric, in->by_fact[i]);
    }
    if (among.values == 0)
        return among;
    among.bits = in->field_bits[field] + log2(fmax(among.values, 2));
    consider_values(&among);
    if (among.is_single && among.numbers > 1)
        consider_thresholds(&among);
    return among;
}

/* Rules that select as many of each kind nearly always select the same, and only the shorter is kept. */
static void offer(beam *kept, const rule *some)
{
    size_t place = kept->count;

    for (size_t i = 0; i < kept->count; i++)
        if (kept->rules[i].selected.affected == some->selected.affected &&
            kept->rules[i].selected.healthy == some->selected.healthy)
            place = i;
    if (place == kept->count && kept->count < BEAM_WIDTH)
        kept->count++;
    else if (some->bits >= kept->rules[place -= place == BEAM_WIDTH].bits)
        return;
    for (; place > 0 && some->bits < kept->rules[place - 1].bits; place--)
        kept->rules[place] = kept->rules[place - 1];
    kept->rules[place] = *some;
}

/* Offers the rule with the best further term of each field. It must just have been measured. */
static void extend(const search *in, const rule *some, beam *kept)
{
    for (size_t field = 0; field < in->facts->fields.count; field++) {
        choice among = choose_term(in, field, some->selected);
        if (isinf(among.best_bits))
            continue;

        rule longer = *some;
        longer.terms[longer.count++] = among.best;
        longer.selected = among.best_selected;
        longer.bits = term_bits(&longer) + mistake_bits(in, longer.selected);
        offer(kept, &longer);
    }
}

/* Searching */

/* An early term was chosen among rows that later ones exclude, so it may be needless, or its threshold amiss. */
static rule revise(search *in, rule some)
{
    for (size_t turns = some.count > 1 ? some.count : 0; turns > 0 && some.count > 0; turns--) {
        rule others = some;
        beam kept = {0};

        memmove(others.terms, others.terms + 1, --others.count * sizeof *others.terms);
        measure(in, &others);
        extend(in, &others, &kept);
        some = kept.count > 0 && kept.rules[0].bits < others.bits ? kept.rules[0] : others;
    }
    return some;
}

static rule shortest_rule(search *in)
{
    rule best = {0};
    beam kept = {0};

    measure(in, &best);
    extend(in, &best, &kept);
    while (kept.count > 0) {
        beam longer = {0};
        rule revised = revise(in, kept.rules[0]);

        best = revised.bits < best.bits ? revised : best;
        for (rule *some = kept.rules; some < kept.rules + kept.count; some++) {
            if (some->count == MOST_TERMS || term_bits(some) + FIELD_BITS + 1 >= best.bits)
                continue;
            measure(in, some);
            extend(in, some, &longer);
        }
        kept = longer;
    }
    return best;
}

/* Names the operations that have at least this many affected. False if that changes nothing, or names none. */
static bool name_families(search *in, double least)
{
    bool has_changed = false;
    bool has_any = false;

    for (size_t i = 0; i < ttops_intern_count(&in->facts->families); i++) {
        bool is_named = in->by_family[i].affected >= fmax(least, 1);
        has_changed |= is_named != in->is_named[i];
        has_any |= is_named;
        in->is_named[i] = is_named;
    }
    return has_changed && has_any;
}

/* Stops naming the operations in which the rule is more wrong than right. */
static void drop_families(search *in, rule *some)
{
    size_t count = ttops_intern_count(&in->facts->families);
    tally *selected = ttops_alloc(count, sizeof *selected);

    for (size_t i = 0; i < in->examples.count; i++) {
        const ttops_fact_row *row = selected_row(in, some, &in->examples.items[i]);
        if (row)
            selected[row->family] = plus(selected[row->family], tally_of(&in->examples.items[i]));
    }
    some->selected = (tally){0};
    for (size_t i = 0; i < count; i++) {
        in->is_named[i] = selected[i].affected > 0 && selected[i].affected >= selected[i].healthy;
        if (in->is_named[i])
            some->selected = plus(some->selected, selected[i]);
    }
    some->bits = term_bits(some) + mistake_bits(in, some->selected);
    free(selected);
}

static bool is_convincing(const search *in, const rule *some)
{
    double right = some->selected.affected;

    if (right < LEAST_SHARE * in->all.affected || right < LEAST_SHARE * total(some->selected))
        return false;
    if (some->count == 0)
        return right >= WHOLE_SHARE * total(some->selected);
    return in->all.affected > 1 && some->bits < list_bits(in, in->all);
}

/* Adds each term that keeps all the affected, and notes the shortest rule that leaves no healthy one. */
static void narrow_exactly(search *in, rule some, size_t most_terms, rule *found)
{
    TTOPS_LIST(rule) longer = {0};

    measure(in, &some);
    for (size_t field = 0; field < in->facts->fields.count; field++) {
        choice among = choose_term(in, field, some.selected);
        rule next = some;

        if (isinf(among.best_bits) || among.best_selected.affected < in->all.affected ||
            among.best_selected.healthy == some.selected.healthy ||
            (!among.best.is_plain && in->all.affected < FEWEST_FOR_A_PATTERN))
            continue;
        next.terms[next.count++] = among.best;
        next.selected = among.best_selected;
        next.bits = term_bits(&next);
        if (next.selected.healthy == 0 && next.bits < found->bits)
            *found = next;
        else if (next.selected.healthy > 0 && next.count < most_terms)
            ttops_list_push(&longer, next);
    }
    for (size_t i = 0; i < longer.count; i++)
        narrow_exactly(in, longer.items[i], most_terms, found);
    ttops_list_free(&longer);
}

/* Too few to pay for a term may still be exactly those that one or two select. */
static bool isolate(search *in, rule *found)
{
    (void)name_families(in, 1);
    price_fields(in);
    *found = (rule){.bits = INFINITY};
    narrow_exactly(in, (rule){0}, in->all.affected < FEWEST_FOR_A_PATTERN ? 1 : 2, found);
    return !isinf(found->bits);
}

/* Writing */

/* The roundest number near the middle of the gap. */
static double threshold(const term *one)
{
    double middle = (one->below + one->above) / 2;
    double slack = (one->above - one->below) / 10;
    bool is_whole = one->below == floor(one->below) && one->above == floor(one->above);

    for (int power = 15; power >= (is_whole ? 0 : -22); power--) {
        double unit = pow(10, abs(power));
        double rounded = power >= 0 ? round(middle / unit) * unit : round(middle * unit) / unit;
        if (fabs(rounded - middle) <= slack && rounded > one->below && rounded < one->above)
            return rounded;
    }
    if (is_whole)
        return one->type == ABOVE ? floor(middle) : ceil(middle);
    return one->type == ABOVE ? one->below : one->above;
}

static void write_choices(ttops_buf *out, const char *const *texts, size_t count)
{
    ttops_buf_add_text(out, count > 1 ? " in (" : " = ");
    for (size_t i = 0; i < count; i++) {
        ttops_buf_add_text(out, i > 0 ? ", " : "");
        ttops_write_literal(out, texts[i]);
    }
    ttops_buf_add_text(out, count > 1 ? ")" : "");
}

static void write_term(ttops_buf *out, const ttops_fact *facts, const term *one, ttops_arena *arena)
{
    const char *texts[MOST_MEMBERS] = {facts[one->first].text};

    ttops_buf_printf(out, "%s%s%s", out->size > 0 ? " and " : "",
                     one->type == NOT_AMONG && !one->is_everywhere ? "not " : "", one->field->name);
    if (one->type == ABOVE || one->type == BELOW) {
        ttops_buf_printf(out, " %c %s", one->type == ABOVE ? '>' : '<',
                         ttops_text_value(arena, ttops_json_make_double(arena, threshold(one)).text).text);
    } else if (one->type == NOT_AMONG && one->is_everywhere) {
        ttops_buf_add_text(out, " != ");
        ttops_write_literal(out, texts[0]);
    } else {
        for (size_t i = 0; i < one->member_count; i++)
            texts[i] = facts[one->members[i]].text;
        write_choices(out, texts, one->member_count > 0 ? one->member_count : 1);
    }
}

static int by_field_then_type(const void *left, const void *right)
{
    const term *first = left;
    const term *second = right;

    if (first->field != second->field)
        return TTOPS_ORDER(first->field, second->field);
    return first->type != second->type ? TTOPS_ORDER(first->type, second->type)
                                       : TTOPS_ORDER(first->first, second->first);
}

/* A term was chosen among the rows that the others then selected. What is written must fit the final ones. */
static void settle(search *in, rule *some)
{
    for (size_t i = 0; i < some->count; i++) {
        term *one = &some->terms[i];
        if (one->type == ABOVE || one->type == BELOW) {
            const ttops_fact *facts = in->facts->facts.items;
            double limit = threshold(one);
            uint32_t *edge = one->type == ABOVE ? &one->first : &one->end;
            while (facts[*edge - 1].number > limit || (one->type == BELOW && facts[*edge - 1].number == limit))
                --*edge;
        }
    }
    for (size_t i = 0; i < some->count; i++) {
        rule others = *some;
        if (some->terms[i].type != NOT_AMONG)
            continue;
        others.terms[i] = others.terms[--others.count];
        measure(in, &others);

        choice among = choose_term(in, (size_t)(some->terms[i].field - in->facts->fields.items), others.selected);
        some->terms[i].is_everywhere = among.is_single && total(among.present) == total(others.selected);
    }
    measure(in, some);
    qsort(some->terms, some->count, sizeof *some->terms, by_field_then_type);
}

static ttops_separation written(search *in, rule *some, ttops_arena *arena)
{
    const ttops_intern *families = &in->facts->families;
    TTOPS_LIST(const char *) named = {0};
    ttops_buf text = {0};

    settle(in, some);
    for (size_t i = 0; i < ttops_intern_count(families); i++)
        if (in->is_named[i])
            ttops_list_push(&named, ttops_intern_text(families, i));
    if (some->count == 0 || named.count == 1 || named.count < ttops_intern_count(families)) {
        ttops_buf_add_text(&text, "op");
        write_choices(&text, named.items, named.count);
    }
    for (size_t i = 0; i < some->count; i++)
        write_term(&text, in->facts->facts.items, &some->terms[i], arena);

    ttops_separation found = {0};
    if (text.size <= TTOPS_MAX_CONDITION)
        found = (ttops_separation){ttops_arena_text(arena, ttops_buf_text(&text)), some->selected.affected,
                                   some->selected.healthy};
    ttops_list_free(&named);
    ttops_buf_free(&text);
    return found;
}

/* A stray label in another operation brings in all its healthy rows, so the search is also made without such. */
static ttops_separation separate(search *in, ttops_arena *arena)
{
    const double floors[] = {1, STRAY_SHARE * in->all.affected + 1};
    ttops_separation found = {0};
    double least = INFINITY;
    rule best;

    for (size_t i = 0; i < TTOPS_COUNT(floors) && name_families(in, floors[i]); i++) {
        price_fields(in);
        best = shortest_rule(in);
        drop_families(in, &best);
        if (best.bits < least && is_convincing(in, &best)) {
            least = best.bits;
            found = written(in, &best, arena);
        }
        (void)name_families(in, floors[i]);
    }
    return !found.condition && in->all.affected > 0 && isolate(in, &best) ? written(in, &best, arena) : found;
}

ttops_separation ttops_separate(ttops_facts *facts, const ttops_example *examples, size_t count, ttops_arena *arena)
{
    size_t families = ttops_intern_count(&facts->families);
    search in = {.facts = facts,
                 .by_family = ttops_alloc(families, sizeof *in.by_family),
                 .by_fact = ttops_alloc(facts->facts.count, sizeof *in.by_fact),
                 .is_named = ttops_alloc(families, sizeof *in.is_named),
                 .field_bits = ttops_alloc(facts->fields.count, sizeof *in.field_bits)};

    ttops_facts_sort(facts);
    for (size_t i = 0; i < count; i++)
        in.by_family[facts->rows.items[examples[i].row].family].affected += examples[i].is_affected;
    for (size_t i = 0; i < count; i++) {
        if (in.by_family[facts->rows.items[examples[i].row].family].affected > 0) {
            ttops_list_push(&in.examples, examples[i]);
            in.all = plus(in.all, tally_of(&examples[i]));
        }
    }

    ttops_separation found = separate(&in, arena);
    found.healthy = in.all.healthy;
    ttops_list_free(&in.examples);
    free(in.by_family);
    free(in.by_fact);
    free(in.is_named);
    free(in.field_bits);
    return found;
}
