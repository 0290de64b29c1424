#include <strings.h>

#include "tracer/condition/private.h"

/* In this order, so that "and" is the least of its operands and "or" the greatest. */
typedef enum { NO, MAYBE, YES } truth;

/* As the schema's models_matching(). */
bool ttops_model_matches(const ttops_model *model, const ttops_literal *literal)
{
    const char *wanted = literal->value.text;

    if (literal->is_whole_name)
        return strcasecmp(model->name, wanted) == 0;
    return wanted[0] != '\0' && (strcasestr(model->name, wanted) || strcasestr(model->source_file, wanted) ||
                                 (model->hf_identifier && strcasestr(model->hf_identifier, wanted)));
}

static bool names_operation(const ttops_comparison *comparison, const char *operation)
{
    for (size_t i = 0; i < comparison->literals.count; i++)
        if (ttops_operation_matches(operation, comparison->literals.items[i].value.text))
            return true;
    return false;
}

/* Whether the field's value number `which` is among the literals. */
static bool is_listed(const ttops_comparison *comparison, const ttops_subject *subject, const ttops_values *values,
                      size_t which)
{
    for (size_t i = 0; i < comparison->literals.count; i++) {
        const ttops_literal *literal = &comparison->literals.items[i];
        if (comparison->field.kind == TTOPS_FIELD_MODEL ? ttops_model_matches(&subject->models.items[which], literal)
                                                        : ttops_value_is(&values->items[which], literal->value.text))
            return true;
    }
    return false;
}

static bool is_in_order(ttops_relation relation, double left, double right)
{
    if (left == right)
        return relation == TTOPS_AT_MOST || relation == TTOPS_AT_LEAST;
    return (left < right) == (relation == TTOPS_LESS || relation == TTOPS_AT_MOST);
}

static bool holds_for_a_value(const ttops_comparison *comparison, ttops_subject *subject, ttops_values *values)
{
    ttops_relation relation = comparison->relation;

    ttops_field_values(&comparison->field, subject, values);
    for (size_t i = 0; i < values->count; i++) {
        const ttops_value *value = &values->items[i];
        if (relation < TTOPS_LESS ? is_listed(comparison, subject, values, i) == (relation == TTOPS_EQUAL)
                                  : value->type == TTOPS_VALUE_NUMBER &&
                                        is_in_order(relation, value->number, comparison->literals.items->value.number))
            return true;
    }
    return false;
}

typedef struct {
    const ttops_comparison *comparisons;
    const char *operation;
    ttops_subject *subject; /* NULL if only the operation is known */
    ttops_values *values;
} question;

static truth compare(const question *asked, const ttops_comparison *comparison)
{
    if (comparison->field.kind == TTOPS_FIELD_OP)
        return names_operation(comparison, asked->operation) == (comparison->relation == TTOPS_EQUAL) ? YES : NO;
    if (!asked->subject)
        return MAYBE;
    return holds_for_a_value(comparison, asked->subject, asked->values) ? YES : NO;
}

static truth evaluate(const question *asked, const ttops_clause *clause)
{
    if (clause->type == TTOPS_COMPARISON)
        return compare(asked, &asked->comparisons[clause->comparison]);
    if (clause->type == TTOPS_NOT)
        return (truth)(YES - evaluate(asked, clause->first));

    truth decisive = clause->type == TTOPS_OR ? YES : NO;
    truth result = (truth)(YES - decisive);
    for (const ttops_clause *operand = clause->first; operand && result != decisive; operand = operand->next) {
        truth next = evaluate(asked, operand);
        result = next == decisive || next == MAYBE ? next : result;
    }
    return result;
}

bool ttops_condition_admits(const ttops_condition *condition, const char *operation)
{
    return evaluate(&(question){condition->comparisons.items, operation}, condition->root) != NO;
}

bool ttops_condition_holds(ttops_condition *condition, ttops_subject *subject)
{
    question asked = {condition->comparisons.items, subject->operation, subject, &condition->values};

    return evaluate(&asked, condition->root) == YES;
}

bool ttops_condition_mentions(const ttops_condition *condition, ttops_field_kind kind)
{
    for (size_t i = 0; i < condition->comparisons.count; i++)
        if (condition->comparisons.items[i].field.kind == kind)
            return true;
    return false;
}
