/* Whether the fields and values of a condition exist. */
#include <strings.h>

#include "tracer/condition/private.h"

enum { MOST_LISTED = 12, MOST_KNOWN = 100000 };

/* As tt-metal and tt-smi name them. */
static const char *const real_hardware[] = {
    "grayskull", "wormhole", "blackhole", "e75",   "e150", "e300",  "n150",  "n300",  "p100",         "p100a",
    "p150",      "p150a",    "p150b",     "p150c", "p300", "p300a", "p300b", "p300c", "tt-galaxy-wh", "tt-galaxy-bh"};

static bool is_path(const ttops_comparison *comparison)
{
    return comparison->field.kind >= TTOPS_FIELD_ANY;
}

static bool has_text(const ttops_intern *set, const char *text)
{
    return ttops_intern_find(set, text, strlen(text)) != TTOPS_NONE;
}

static void note(ttops_intern *set, ttops_span text)
{
    if (ttops_intern_count(set) < MOST_KNOWN)
        (void)ttops_intern_bytes(set, text.data, text.size);
}

/* The step at which a path ends in a field of a tensor, such as dtype or shape[-1]; else 0. */
static size_t facet_step(const ttops_field *field)
{
    size_t last = ttops_field_last_key(field);
    const char *key = field->steps[last].key;
    size_t most_indices = ttops_ends_with(key, "shape") ? 1 : 0;

    return ttops_is_facet(key) && field->step_count - 1 - last <= most_indices ? last : 0;
}

/* The values of the comparison's enums, in tt-metal and in the data. */
static void list_enum_values(const ttops_condition *condition, const ttops_comparison *comparison, ttops_intern *values)
{
    ttops_enum_values(comparison->enums, values);
    for (size_t i = 0; i < ttops_intern_count(&condition->enum_values); i++) {
        const char *entry = ttops_intern_text(&condition->enum_values, i);
        uint32_t enumeration = 0;
        memcpy(&enumeration, entry, sizeof enumeration);
        if ((enumeration & comparison->enums) != 0)
            (void)ttops_intern_string(values, entry + sizeof enumeration);
    }
}

/* Any dimension may be sharded, and any parts may follow each other. */
static bool is_real_placement(const ttops_value *placement)
{
    ttops_span part;
    int64_t dimension = 0;

    for (ttops_span rest = ttops_span_of(placement->text); ttops_span_split(&rest, ',', &part);)
        if (!ttops_span_is(part, "replicate") &&
            !(ttops_starts_with(part.data, "shard(") && part.data[part.size - 1] == ')' &&
              ttops_parse_integer((ttops_span){part.data + strlen("shard("), part.size - strlen("shard()")},
                                  &dimension)))
            return false;
    return true;
}

static bool is_possible(const ttops_comparison *comparison, const ttops_value *value, const ttops_intern *words)
{
    if (value->type == TTOPS_VALUE_NONE || (value->names && is_real_placement(value)))
        return true;
    if (value->type != TTOPS_VALUE_TEXT)
        return comparison->has_numbers || comparison->has_free_text;
    return comparison->has_free_text || has_text(words, value->text);
}

/* Call when more has been learnt of what the field holds. */
static void reconsider(const ttops_condition *condition, ttops_comparison *comparison)
{
    ttops_intern words = {0};

    list_enum_values(condition, comparison, &words);
    for (size_t i = 0; i < comparison->literals.count; i++) {
        ttops_literal *literal = &comparison->literals.items[i];
        literal->is_known |= is_possible(comparison, &literal->value, &words);
    }
    ttops_intern_free(&words);
}

static bool is_real_hardware(const char *key)
{
    for (size_t i = 0; i < TTOPS_COUNT(real_hardware); i++) {
        if (!ttops_starts_with(key, real_hardware[i]))
            continue;

        const char *cards = key + strlen(real_hardware[i]);
        if (cards[0] == '\0' || (cards[0] == 'x' && ttops_made_of(cards + 1, TTOPS_DIGITS)))
            return true;
    }
    return false;
}

static bool is_real_mesh(const char *key)
{
    const char *rest = key + strspn(key, TTOPS_DIGITS);

    if (rest > key && (strcmp(rest, "device") == 0 || strcmp(rest, "devices") == 0))
        return true;
    while (rest > key && rest[0] == 'x' && ttops_is_digit(rest[1]))
        rest += 1 + strspn(rest + 1, TTOPS_DIGITS);
    return rest > key && rest[0] == '\0';
}

static bool is_real_name(const ttops_condition *condition, ttops_field_kind kind, const ttops_value *value)
{
    switch (kind) {
    case TTOPS_FIELD_OP:
        return has_text(&condition->known[kind], ttops_operation_base(value->text));
    case TTOPS_FIELD_HARDWARE:
        return is_real_hardware(value->text);
    case TTOPS_FIELD_MESH:
        return is_real_mesh(value->text);
    default:
        return kind == TTOPS_FIELD_EXECUTIONS && value->type == TTOPS_VALUE_NUMBER;
    }
}

static void recall_path(ttops_condition *condition, ttops_comparison *comparison)
{
    const ttops_field *field = &comparison->field;
    const char *key = field->steps[ttops_field_last_key(field)].key;
    bool is_known_root = has_text(&condition->known[TTOPS_FIELD_ARGUMENT], field->steps[0].key);

    comparison->exists = field->kind == TTOPS_FIELD_ANY
                             ? facet_step(field) == 1
                             : is_known_root && (field->step_count == 1 || facet_step(field) == 1);
    comparison->enums = ttops_enum_of_field(key);
    comparison->has_numbers = comparison->enums == 0 && facet_step(field) > 0;
    reconsider(condition, comparison);
}

void ttops_condition_recall(ttops_condition *condition)
{
    ttops_list_parameters(&condition->known[TTOPS_FIELD_OP], &condition->known[TTOPS_FIELD_ARGUMENT]);
    for (size_t i = 0; i < condition->comparisons.count; i++) {
        ttops_comparison *comparison = &condition->comparisons.items[i];
        if (is_path(comparison)) {
            recall_path(condition, comparison);
            continue;
        }
        comparison->exists = true;
        for (size_t j = 0; j < comparison->literals.count; j++) {
            ttops_literal *literal = &comparison->literals.items[j];
            literal->is_known = is_real_name(condition, comparison->field.kind, &literal->value);
        }
    }
}

ttops_condition *ttops_doubt_fields(const ttops_field *fields, size_t count)
{
    ttops_condition *doubts = ttops_alloc(1, sizeof *doubts);

    for (size_t i = 0; i < count; i++)
        ttops_list_push(&doubts->comparisons, (ttops_comparison){.field = fields[i]});
    ttops_condition_recall(doubts);
    return doubts;
}

/* Learning */

static const ttops_literal *first_doubt(const ttops_comparison *comparison)
{
    for (size_t i = 0; i < comparison->literals.count; i++)
        if (!comparison->literals.items[i].is_known)
            return &comparison->literals.items[i];
    return NULL;
}

static bool is_in_doubt(const ttops_comparison *comparison)
{
    return !comparison->exists || first_doubt(comparison);
}

bool ttops_condition_has_doubts(const ttops_condition *condition)
{
    for (size_t i = 0; i < condition->comparisons.count; i++)
        if (is_in_doubt(&condition->comparisons.items[i]))
            return true;
    return false;
}

/* Any part of a name selects a model, so "deepseek_v3" is also offered as "deepseek". */
static void note_model(ttops_intern *known, const char *name)
{
    for (size_t size = strlen(name); size > 0; size--)
        if (strchr("_-.", name[size]))
            note(known, (ttops_span){name, size});
}

static void learn_name(ttops_condition *condition, ttops_field_kind kind, ttops_literal *literal,
                       const ttops_subject *subject)
{
    ttops_intern *known = &condition->known[kind];

    if (kind == TTOPS_FIELD_OP && subject->operation) {
        const char *base = ttops_operation_base(subject->operation);
        literal->is_used |= ttops_operation_matches(subject->operation, literal->value.text);
        literal->has_namesake |= strcmp(base, ttops_operation_base(literal->value.text)) == 0;
        literal->is_known = literal->is_used || (literal->is_known && !literal->has_namesake);
        note(known, ttops_span_of(base));
    }
    if (kind == TTOPS_FIELD_HARDWARE && subject->hardware.text) {
        literal->is_known |= ttops_value_is(&subject->hardware, literal->value.text);
        for (const char *const *name = subject->hardware.names; *name; name++)
            note(known, ttops_span_of(*name));
    }
    for (size_t i = 0; kind == TTOPS_FIELD_MODEL && i < subject->models.count; i++) {
        const ttops_model *model = &subject->models.items[i];
        literal->is_whole_name |= strcasecmp(model->name, literal->value.text) == 0;
        literal->is_known |= ttops_model_matches(model, literal);
        note_model(known, model->name);
    }
}

/* A tensor has all its fields, though it may lack a value for one, as when it is not sharded. */
static bool reaches_a_tensor(ttops_condition *condition, const ttops_field *field, ttops_subject *subject)
{
    ttops_field holder = *field;

    if ((holder.step_count = facet_step(field)) == 0)
        return false;
    ttops_field_values(&holder, subject, &condition->values);
    for (size_t i = 0; i < condition->values.count; i++)
        if (ttops_value_is(&condition->values.items[i], "tensor"))
            return true;
    return false;
}

static void learn_path(ttops_condition *condition, ttops_comparison *comparison, ttops_subject *subject)
{
    const ttops_comparison before = *comparison;
    const ttops_field *field = &comparison->field;
    bool is_enum = ttops_enum_of_field(field->steps[ttops_field_last_key(field)].key) != 0;

    comparison->exists = comparison->exists || reaches_a_tensor(condition, field, subject);
    ttops_field_values(field, subject, &condition->values);
    for (size_t i = 0; i < condition->values.count; i++) {
        const ttops_value *value = &condition->values.items[i];
        comparison->exists = true;
        comparison->enums |= value->enumeration;
        comparison->has_numbers |= value->type >= TTOPS_VALUE_NUMBER;
        comparison->has_free_text |= value->type == TTOPS_VALUE_TEXT && value->enumeration == 0 && !is_enum;
        for (size_t j = 0; j < comparison->literals.count; j++)
            comparison->literals.items[j].is_known |= ttops_value_is(value, comparison->literals.items[j].value.text);
    }
    if (before.enums != comparison->enums || before.has_numbers != comparison->has_numbers ||
        before.has_free_text != comparison->has_free_text)
        reconsider(condition, comparison);
}

static void note_fact(void *ctx, ttops_span field, const ttops_value *value)
{
    ttops_condition *condition = ctx;
    char entry[sizeof value->enumeration + TTOPS_MAX_NAME];
    size_t size = strlen(value->text);

    if (field.data[field.size - 1] != '.')
        note(&condition->known[TTOPS_FIELD_ANY], field);
    if (value->enumeration == 0 || value->names || size > TTOPS_MAX_NAME)
        return;
    memcpy(entry, &value->enumeration, sizeof value->enumeration);
    memcpy(entry + sizeof value->enumeration, value->text, size);
    note(&condition->enum_values, (ttops_span){entry, sizeof value->enumeration + size});
}

void ttops_condition_learn(ttops_condition *condition, ttops_subject *subject)
{
    size_t enum_values = ttops_intern_count(&condition->enum_values);
    bool doubts_a_path = false;

    for (size_t i = 0; i < condition->comparisons.count; i++) {
        ttops_comparison *comparison = &condition->comparisons.items[i];
        if (is_path(comparison) && is_in_doubt(comparison)) {
            learn_path(condition, comparison, subject);
            doubts_a_path = true;
        }
        for (size_t j = 0; !is_path(comparison) && j < comparison->literals.count; j++)
            learn_name(condition, comparison->field.kind, &comparison->literals.items[j], subject);
    }
    if (doubts_a_path)
        ttops_each_fact(subject, note_fact, condition);
    for (size_t i = 0; enum_values < ttops_intern_count(&condition->enum_values) && i < condition->comparisons.count;
         i++)
        if (is_path(&condition->comparisons.items[i]))
            reconsider(condition, &condition->comparisons.items[i]);
}

/* Refusing */

static void offer_all(ttops_suggestion *suggestion, const ttops_intern *known)
{
    for (size_t i = 0; i < ttops_intern_count(known); i++)
        ttops_suggestion_offer(suggestion, ttops_intern_text(known, i));
}

/* Offers the field with `key` in place of the one at `start`. */
static void offer_with_key(ttops_suggestion *suggestion, const ttops_field *field, const char *start, const char *key,
                           ttops_arena *arena)
{
    const char *other = ttops_arena_printf(arena, "%.*s%s%s", (int)(start - field->text), field->text, key,
                                           start + strcspn(start, ".["));

    if (strcmp(other, field->text) != 0)
        ttops_suggestion_offer(suggestion, other);
}

static void refuse_field(const ttops_condition *condition, const ttops_field *field, ttops_error *err)
{
    const ttops_intern *parameters = &condition->known[TTOPS_FIELD_ARGUMENT];
    ttops_suggestion suggestion = {.typed = field->text};
    ttops_arena arena = {0};

    for (size_t kind = 0; kind < TTOPS_FIELD_ANY; kind++)
        ttops_suggestion_offer(&suggestion, ttops_field_names[kind]);
    offer_all(&suggestion, &condition->known[TTOPS_FIELD_ANY]);
    for (size_t i = 0; ttops_facets[i] && field->step_count > 1 && field->steps[1].key && facet_step(field) == 0; i++)
        offer_with_key(&suggestion, field, strchr(field->text, '.') + 1, ttops_facets[i], &arena);
    for (size_t i = 0; i < ttops_intern_count(parameters) && (field->step_count == 1 || facet_step(field) == 1); i++)
        offer_with_key(&suggestion, field, field->text, ttops_intern_text(parameters, i), &arena);
    if (ttops_is_facet(field->steps[0].key))
        suggestion.best = ttops_arena_printf(&arena, "any.%s", field->text);
    ttops_error_set(err, TTOPS_USAGE, "there is no field '%.200s'", field->text);
    ttops_suggestion_hint(
        &suggestion, "fields are op, model, hardware, mesh, executions, and paths such as arg0.dtype or any.layout",
        err);
    ttops_arena_free(&arena);
}

static void refuse_value(const ttops_condition *condition, const ttops_comparison *comparison,
                         const ttops_literal *literal, ttops_error *err)
{
    ttops_suggestion suggestion = {.typed = literal->value.text};
    ttops_intern words = {0};
    ttops_buf list = {0};

    list_enum_values(condition, comparison, &words);
    for (size_t i = 0; i < ttops_intern_count(&words); i++) /* bfloat8 is as near to bfloat16, but means bfloat8_b */
        if (ttops_starts_with(ttops_intern_text(&words, i), suggestion.typed))
            ttops_suggestion_offer(&suggestion, ttops_intern_text(&words, i));
    if (!suggestion.best)
        offer_all(&suggestion, &words);
    ttops_buf_add_text(&list, comparison->has_numbers ? "it takes numbers" : "it takes");
    for (size_t i = 0; i < ttops_intern_count(&words) && i <= MOST_LISTED; i++)
        ttops_buf_printf(&list, "%s%s", i > 0 || comparison->has_numbers ? ", " : " ",
                         i < MOST_LISTED ? ttops_intern_text(&words, i) : "and more");
    ttops_error_set(err, TTOPS_USAGE, "'%.200s' is not a value of %.200s", literal->typed, comparison->field.text);
    ttops_suggestion_hint(&suggestion, ttops_buf_text(&list), err);
    ttops_intern_free(&words);
    ttops_buf_free(&list);
}

static void refuse_name(const ttops_condition *condition, ttops_field_kind kind, const ttops_literal *literal,
                        ttops_error *err)
{
    static const struct {
        const char *noun, *hint;
    } kinds[] = {
        [TTOPS_FIELD_OP] = {"operation", "an operation is written as add, ttnn.add or ttnn::add"},
        [TTOPS_FIELD_MODEL] = {"model", "give a model's name, or part of its source file or Hugging Face id"},
        [TTOPS_FIELD_HARDWARE] = {"hardware", "hardware is written as wormhole, n300 or n300x4"},
        [TTOPS_FIELD_MESH] = {"mesh", "a mesh is written as 2x4"},
        [TTOPS_FIELD_EXECUTIONS] = {"count", "executions takes a number"},
    };
    ttops_suggestion suggestion = {kind == TTOPS_FIELD_OP ? ttops_operation_base(literal->typed) : literal->typed};

    offer_all(&suggestion, &condition->known[kind]);
    for (size_t i = 0; kind == TTOPS_FIELD_HARDWARE && i < TTOPS_COUNT(real_hardware); i++)
        ttops_suggestion_offer(&suggestion, real_hardware[i]);
    ttops_error_set(err, TTOPS_USAGE, "there is no %s '%.200s'", kinds[kind].noun, literal->typed);
    ttops_suggestion_hint(&suggestion, kinds[kind].hint, err);
}

ttops_status ttops_condition_check_names(const ttops_condition *condition, ttops_error *err)
{
    for (size_t i = 0; i < condition->comparisons.count; i++) {
        const ttops_comparison *comparison = &condition->comparisons.items[i];
        const ttops_literal *literal = first_doubt(comparison);
        if (literal && !is_path(comparison)) {
            refuse_name(condition, comparison->field.kind, literal, err);
            return ttops_condition_blame(condition, literal->offset, err);
        }
    }
    return TTOPS_OK;
}

ttops_status ttops_condition_check(const ttops_condition *condition, ttops_error *err)
{
    if (ttops_condition_check_names(condition, err) != TTOPS_OK)
        return TTOPS_USAGE;
    for (size_t i = 0; i < condition->comparisons.count; i++) {
        const ttops_comparison *comparison = &condition->comparisons.items[i];
        const ttops_literal *literal = first_doubt(comparison);
        if (!comparison->exists) {
            refuse_field(condition, &comparison->field, err);
            return ttops_condition_blame(condition, comparison->offset, err);
        }
        if (literal && (comparison->enums != 0 || comparison->has_numbers)) { /* else its type is not known */
            refuse_value(condition, comparison, literal, err);
            return ttops_condition_blame(condition, literal->offset, err);
        }
    }
    return TTOPS_OK;
}

ttops_status ttops_check_fields(const ttops_condition *doubts, ttops_error *err)
{
    for (size_t i = 0; i < doubts->comparisons.count; i++) {
        if (!doubts->comparisons.items[i].exists) {
            refuse_field(doubts, &doubts->comparisons.items[i].field, err);
            return TTOPS_USAGE;
        }
    }
    return TTOPS_OK;
}
