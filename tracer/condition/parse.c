/*     condition   = conjunction {"or" conjunction}
 *     conjunction = factor {"and" factor}
 *     factor      = "not" factor | "(" condition ")" | FIELD RELATION VALUE | FIELD ["not"] "in" "(" VALUE {"," VALUE}
 * ")"
 */
#include <strings.h>

#include "tracer/condition/private.h"

#define WORD_ENDS TTOPS_SPACES "()[],=!<>'\""

enum { MOST_SHOWN = 60 };

typedef struct {
    ttops_condition *condition;
    const char *next; /* never a space */
    size_t depth;
    ttops_error *err;
} parser;

static const char *const keywords[] = {"and", "or", "not", "in"};

bool ttops_is_keyword(const char *word)
{
    for (size_t i = 0; i < TTOPS_COUNT(keywords); i++)
        if (strcasecmp(word, keywords[i]) == 0)
            return true;
    return false;
}

ttops_status ttops_condition_blame(const ttops_condition *condition, size_t offset, ttops_error *err)
{
    size_t column = 1;

    for (size_t i = 0; i < offset; i++)
        column += !ttops_utf8_continues(condition->text[i]);
    ttops_error_prefix(err, "in the condition at column %zu", column);
    err->status = TTOPS_USAGE;
    return TTOPS_USAGE;
}

static size_t offset_of(const parser *in)
{
    return (size_t)(in->next - in->condition->text);
}

static ttops_status expected(const parser *in, const char *what)
{
    size_t size = strcspn(in->next, TTOPS_SPACES);

    if (size > MOST_SHOWN)
        for (size = MOST_SHOWN; size > 1 && ttops_utf8_continues(in->next[size]);)
            size--;
    if (size == 0)
        ttops_error_set(in->err, TTOPS_USAGE, "expected %s, but it ends", what);
    else
        ttops_error_set(in->err, TTOPS_USAGE, "expected %s, not '%.*s'", what, (int)size, in->next);
    return ttops_condition_blame(in->condition, offset_of(in), in->err);
}

/* The same, where a keyword would have done. */
static ttops_status expected_keyword(const parser *in, const char *what)
{
    ttops_suggestion suggestion = {ttops_arena_copy(&in->condition->arena, in->next, strcspn(in->next, WORD_ENDS))};

    (void)expected(in, what);
    for (size_t i = 0; i < TTOPS_COUNT(keywords); i++)
        ttops_suggestion_offer(&suggestion, keywords[i]);
    if (suggestion.best && suggestion.distance > 0)
        ttops_suggestion_hint(&suggestion, "", in->err);
    return TTOPS_USAGE;
}

static void advance(parser *in, size_t size)
{
    in->next += size;
    in->next += strspn(in->next, TTOPS_SPACES);
}

static bool take_sign(parser *in, const char *sign)
{
    if (!ttops_starts_with(in->next, sign))
        return false;
    advance(in, strlen(sign));
    return true;
}

static bool take_keyword(parser *in, const char *keyword)
{
    if (strcspn(in->next, WORD_ENDS) != strlen(keyword) || strncasecmp(in->next, keyword, strlen(keyword)) != 0)
        return false;
    advance(in, strlen(keyword));
    return true;
}

/* The size of a word and of any brackets that touch it, as in shape[-1], shard(2) and [[0, 1], [2, 3]]. */
static size_t word_size(const char *text, const char *openers)
{
    size_t depth = 0;
    size_t size = 0;

    for (; text[size] != '\0'; size++) {
        if (strchr(depth > 0 ? "[(" : openers, text[size]))
            depth++;
        else if (depth > 0)
            depth -= text[size] == ']' || text[size] == ')';
        else if (strchr(WORD_ENDS, text[size]))
            break;
    }
    return depth == 0 ? size : 0;
}

void ttops_write_literal(ttops_buf *out, const char *text)
{
    if (text[0] != '\0' && text[word_size(text, "[(")] == '\0' && !ttops_is_keyword(text) && !strpbrk(text, "'\"")) {
        ttops_buf_add_text(out, text);
        return;
    }
    ttops_buf_add_char(out, '"');
    for (; *text != '\0'; text++)
        ttops_buf_add_repeated(out, *text, *text == '"' ? 2 : 1);
    ttops_buf_add_char(out, '"');
}

/* A quote that is written twice stands for itself. */
static ttops_status take_quoted(parser *in, const char **text)
{
    const char quote = in->next[0];
    const char *end = in->next + 1;

    for (; *end != quote || end[1] == quote; end += *end == quote ? 2 : 1) {
        if (*end == '\0') {
            ttops_error_set(in->err, TTOPS_USAGE, "this quote is never closed");
            return ttops_condition_blame(in->condition, offset_of(in), in->err);
        }
    }

    char *copy = ttops_arena_alloc(&in->condition->arena, (size_t)(end - in->next));
    *text = copy;
    for (const char *next = in->next + 1; next < end; next += *next == quote ? 2 : 1)
        *copy++ = *next;
    *copy = '\0';
    advance(in, (size_t)(end + 1 - in->next));
    return TTOPS_OK;
}

static ttops_status take_word(parser *in, const char *openers, const char *what, const char **word)
{
    size_t size = word_size(in->next, openers);

    *word = ttops_arena_copy(&in->condition->arena, in->next, size);
    if (size == 0 || ttops_is_keyword(*word))
        return expected(in, what);
    advance(in, size);
    return TTOPS_OK;
}

static ttops_value literal_value(ttops_arena *arena, const ttops_field *field, const char *text)
{
    const char *key = field->steps[field->step_count - 1].key;

    switch (field->kind) {
    case TTOPS_FIELD_OP:
    case TTOPS_FIELD_MODEL:
        return (ttops_value){text};
    case TTOPS_FIELD_HARDWARE:
        return (ttops_value){ttops_hardware_key(arena, text)};
    case TTOPS_FIELD_MESH:
        return (ttops_value){ttops_mesh_key(arena, text)};
    default:
        return key && strcmp(key, "placement") == 0 ? ttops_placement_value(arena, text)
                                                    : ttops_text_value(arena, text);
    }
}

static ttops_status take_literal(parser *in, ttops_comparison *comparison)
{
    ttops_literal literal = {.offset = offset_of(in), .typed = ""};
    bool is_quoted = in->next[0] == '"' || in->next[0] == '\'';

    if ((is_quoted ? take_quoted(in, &literal.typed) : take_word(in, "[(", "a value", &literal.typed)) != TTOPS_OK)
        return TTOPS_USAGE;
    literal.value = literal_value(&in->condition->arena, &comparison->field, literal.typed);
    ttops_list_push(&comparison->literals, literal);
    if (comparison->relation < TTOPS_LESS || literal.value.type == TTOPS_VALUE_NUMBER)
        return TTOPS_OK;
    if (comparison->field.kind < TTOPS_FIELD_EXECUTIONS)
        ttops_error_set(in->err, TTOPS_USAGE, "%s is a name, so it takes =, != or in", comparison->field.text);
    else
        ttops_error_set(in->err, TTOPS_USAGE, "only numbers have an order, and '%.200s' is none", literal.typed);
    return ttops_condition_blame(in->condition, literal.offset, in->err);
}

static ttops_status take_list(parser *in, ttops_comparison *comparison)
{
    if (!take_sign(in, "("))
        return expected(in, "a list such as (a, b)");
    do {
        if (take_literal(in, comparison) != TTOPS_OK)
            return TTOPS_USAGE;
    } while (take_sign(in, ","));
    return take_sign(in, ")") ? TTOPS_OK : expected(in, "',' or ')'");
}

static ttops_status take_relation(parser *in, ttops_comparison *comparison)
{
    static const struct {
        const char *sign;
        ttops_relation relation;
    } signs[] = {{"==", TTOPS_EQUAL}, {"=", TTOPS_EQUAL},     {"!=", TTOPS_UNEQUAL}, {"<=", TTOPS_AT_MOST},
                 {"<", TTOPS_LESS},   {">=", TTOPS_AT_LEAST}, {">", TTOPS_MORE}};

    for (size_t i = 0; i < TTOPS_COUNT(signs); i++) {
        if (take_sign(in, signs[i].sign)) {
            comparison->relation = signs[i].relation;
            return take_literal(in, comparison);
        }
    }
    comparison->relation = take_keyword(in, "not") ? TTOPS_UNEQUAL : TTOPS_EQUAL;
    if (take_keyword(in, "in"))
        return take_list(in, comparison);
    return expected_keyword(in, comparison->relation == TTOPS_EQUAL ? "=, !=, <, <=, >, >= or in" : "in");
}

static ttops_status take_comparison(parser *in, ttops_clause *clause)
{
    ttops_condition *condition = in->condition;
    ttops_comparison comparison = {.offset = offset_of(in)};
    const char *word = NULL;

    if (take_word(in, "[", "a field", &word) != TTOPS_OK)
        return TTOPS_USAGE;
    if (ttops_field_parse(&condition->arena, word, &comparison.field, in->err) != TTOPS_OK)
        return ttops_condition_blame(condition, comparison.offset, in->err);
    *clause = (ttops_clause){.type = TTOPS_COMPARISON, .comparison = condition->comparisons.count};
    ttops_list_push(&condition->comparisons, comparison);
    return take_relation(in, &condition->comparisons.items[clause->comparison]);
}

static ttops_clause *new_clause(parser *in)
{
    return memset(ttops_arena_alloc(&in->condition->arena, sizeof(ttops_clause)), 0, sizeof(ttops_clause));
}

static ttops_status take_series(parser *in, bool is_or, ttops_clause *clause);

static ttops_status take_factor(parser *in, ttops_clause *clause)
{
    size_t offset = offset_of(in);
    bool is_negated = take_keyword(in, "not");

    if (!is_negated && !take_sign(in, "("))
        return take_comparison(in, clause);
    if (++in->depth > TTOPS_MAX_CONDITION_DEPTH) {
        ttops_error_set(in->err, TTOPS_USAGE, "brackets and 'not' may be nested at most %d deep",
                        TTOPS_MAX_CONDITION_DEPTH);
        return ttops_condition_blame(in->condition, offset, in->err);
    }
    if (is_negated)
        *clause = (ttops_clause){.type = TTOPS_NOT, .first = new_clause(in)};
    if ((is_negated ? take_factor(in, clause->first) : take_series(in, true, clause)) != TTOPS_OK)
        return TTOPS_USAGE;
    in->depth--;
    return is_negated || take_sign(in, ")") ? TTOPS_OK : expected_keyword(in, "'and', 'or' or ')'");
}

static ttops_status take_series(parser *in, bool is_or, ttops_clause *clause)
{
    ttops_clause **link = &clause->first;

    clause->type = is_or ? TTOPS_OR : TTOPS_AND;
    do {
        *link = new_clause(in);
        if ((is_or ? take_series(in, false, *link) : take_factor(in, *link)) != TTOPS_OK)
            return TTOPS_USAGE;
        link = &(*link)->next;
    } while (take_keyword(in, is_or ? "or" : "and"));
    return TTOPS_OK;
}

ttops_status ttops_condition_parse(const char *text, ttops_condition **out, ttops_error *err)
{
    *out = NULL;
    if (strlen(text) > TTOPS_MAX_CONDITION)
        return ttops_fail(err, TTOPS_USAGE, "a condition may have at most %d bytes, and this one has %zu",
                          TTOPS_MAX_CONDITION, strlen(text));

    ttops_condition *condition = ttops_alloc(1, sizeof *condition);
    condition->text = ttops_arena_text(&condition->arena, text);

    parser in = {.condition = condition, .next = condition->text, .err = err};
    advance(&in, 0);
    condition->root = new_clause(&in);

    ttops_status status = take_series(&in, true, condition->root);
    if (status == TTOPS_OK && in.next[0] != '\0')
        status = expected_keyword(&in, "'and' or 'or'");
    if (status != TTOPS_OK) {
        ttops_condition_free(condition);
        return status;
    }
    ttops_condition_recall(condition);
    *out = condition;
    return TTOPS_OK;
}

void ttops_condition_free(ttops_condition *condition)
{
    if (!condition)
        return;
    for (size_t i = 0; i < condition->comparisons.count; i++)
        ttops_list_free(&condition->comparisons.items[i].literals);
    for (size_t i = 0; i < TTOPS_COUNT(condition->known); i++)
        ttops_intern_free(&condition->known[i]);
    ttops_intern_free(&condition->enum_values);
    ttops_list_free(&condition->comparisons);
    ttops_list_free(&condition->values);
    ttops_arena_free(&condition->arena);
    free(condition);
}
