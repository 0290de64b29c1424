#include "tracer/check/findings.h"

/* Locating a finding takes a pass over its record, so without a limit the time would be quadratic. */
enum { MOST_IN_A_RECORD = 200 };

#define UPGRADE "'ttops upgrade' converts V1 traces"

static const struct {
    const char *name, *remedy;
} rules[TTOPS_RULE_COUNT] = {
    [TTOPS_RULE_UNREADABLE] = {"unreadable", "mend this and check again; nothing past it was read"},
    [TTOPS_RULE_INVALID_VALUE] = {"invalid-value", "correct or remove the value; 'ttops load' refuses it"},
    [TTOPS_RULE_HUGE_COUNTS] = {"huge-counts", "correct the counts; 'ttops load' refuses that much for one execution"},
    [TTOPS_RULE_MISSING_ARGUMENTS] = {"missing-arguments", "add \"arguments\": {\"arg0\": ...}, or {} for none"},
    [TTOPS_RULE_ARGUMENTS_LIST] = {"arguments-list", "write \"arguments\": {\"arg0\": ..., \"arg1\": ...}; " UPGRADE},
    [TTOPS_RULE_MISSING_EXECUTIONS] =
        {"missing-executions",
         "add \"executions\": [{\"source\": ..., \"machine_info\": ..., \"count\": ...}]; " UPGRADE},
    [TTOPS_RULE_MISSING_SOURCE] = {"missing-source", "add \"source\", the path of the test that was traced"},
    [TTOPS_RULE_SOURCE_FORMAT] = {"source-format",
                                  "write \"path/to/demo.py\" or \"path/to/demo.py [HF_MODEL:org/name]\""},
    [TTOPS_RULE_MISSING_MACHINE] = {"missing-machine",
                                    "add board_type, device_series and card_count, or give --machine-info FILE"},
    [TTOPS_RULE_MIXED_HARDWARE] = {"mixed-hardware",
                                   "keep one configuration for each hardware and mesh; 'ttops merge' splits them"},
    [TTOPS_RULE_GLOBAL_PLACEMENT] = {"global-placement", "give each tensor its own \"tensor_placement\"; " UPGRADE},
    [TTOPS_RULE_OLD_TENSOR] = {"old-tensor", "write {\"type\": \"ttnn.Tensor\", \"original_shape\": ...}; " UPGRADE},
    [TTOPS_RULE_MALFORMED_TENSOR] = {"malformed-tensor",
                                     "a tensor has type, original_shape, original_dtype, layout and storage_type"},
    [TTOPS_RULE_MALFORMED_MEMORY_CONFIG] =
        {"malformed-memory-config",
         "write {\"memory_layout\": \"TensorMemoryLayout.INTERLEAVED\", \"buffer_type\": \"BufferType.DRAM\"}"},
    [TTOPS_RULE_MALFORMED_PLACEMENT] =
        {"malformed-placement",
         "write {\"placement\": \"['PlacementShard(3)']\", \"distribution_shape\": \"[2]\", \"mesh_device_shape\": \"[1, 2]\"}"},
    [TTOPS_RULE_PLACEMENT_MESH] =
        {"placement-mesh",
         "give one placement for each axis of distribution_shape, which must fit in mesh_device_shape"},
    [TTOPS_RULE_PLACEMENT_RANK] = {"placement-rank", "shard a dimension that the tensor has; -1 is its last"},
    [TTOPS_RULE_UNKNOWN_HASH] =
        {"unknown-hash",
         "undo any edit of the configuration; or run 'ttops merge', which keeps this as a previous hash"},
    [TTOPS_RULE_TOO_MANY] = {"too-many", "mend the others and check again"},
};

const char *ttops_rule_name(ttops_rule rule)
{
    return rules[rule].name;
}

/* Takes ":N" off the start of *text. */
static bool take_number(const char **text, uint64_t *number)
{
    ttops_span digits = {*text + 1, **text == ':' ? strspn(*text + 1, TTOPS_DIGITS) : 0};
    int64_t value = 0;

    if (digits.size == 0 || !ttops_parse_integer(digits, &value))
        return false;
    *number = (uint64_t)value;
    *text = digits.data + digits.size;
    return true;
}

/* Reads "FILE:LINE:COLUMN: " into the finding, and returns what follows it. */
static const char *take_position(ttops_defect *finding, const char *text)
{
    ttops_position position;

    if (!ttops_starts_with(text, finding->file))
        return text;

    const char *rest = text + strlen(finding->file);
    if (take_number(&rest, &position.line) && take_number(&rest, &position.column))
        finding->position = position;
    if (*rest == '\0')
        return rest;
    return ttops_starts_with(rest, ": ") ? rest + strlen(": ") : text;
}

/* The size of PATH in "PATH: CAUSE", or 0. Unlike a cause, a path has spaces only between quotes. */
static size_t path_size(const char *text)
{
    bool quoted = false;

    for (size_t i = 0; text[i] != '\0' && (quoted || text[i] != ' '); i++) {
        if (!quoted && ttops_starts_with(text + i, ": "))
            return i;
        if (text[i] == '"')
            quoted = !quoted;
        else if (text[i] == '\\' && text[i + 1] != '\0')
            i++;
    }
    return 0;
}

ttops_defect ttops_defect_of_error(ttops_arena *arena, ttops_rule rule, const char *file, const ttops_error *err)
{
    ttops_defect finding = {.rule = rule, .file = file};
    const char *rest = take_position(&finding, err->message);
    size_t size = finding.position.line > 0 ? path_size(rest) : 0;

    finding.path = ttops_arena_copy(arena, rest, size);
    finding.cause = ttops_arena_text(arena, size > 0 ? rest + size + strlen(": ") : rest);
    finding.remedy = err->hint[0] != '\0' ? ttops_arena_text(arena, err->hint) : rules[rule].remedy;
    return finding;
}

static bool is_full(const ttops_defects *found)
{
    return found->list.count > MOST_IN_A_RECORD;
}

static void keep(ttops_defects *found, ttops_defect finding)
{
    if (is_full(found))
        return;
    if (found->list.count == MOST_IN_A_RECORD) {
        finding.rule = TTOPS_RULE_TOO_MANY;
        finding.cause = "this configuration has more problems than are listed";
        finding.remedy = rules[TTOPS_RULE_TOO_MANY].remedy;
    }
    ttops_list_push(&found->list, finding);
}

void ttops_defects_add(ttops_defects *found, ttops_rule rule, const ttops_json *value, const char *format, ...)
{
    ttops_defect finding = {.rule = rule, .file = found->file, .remedy = rules[rule].remedy};
    ttops_arena *arena = found->record->arena;
    ttops_buf text = {0};
    va_list arguments;

    if (is_full(found))
        return;
    ttops_json_write_place(&text, found->record->stream, value);
    finding.path = ttops_arena_text(arena, take_position(&finding, ttops_buf_text(&text)));

    ttops_buf_clear(&text);
    va_start(arguments, format);
    ttops_buf_vprintf(&text, format, arguments);
    va_end(arguments);
    finding.cause = ttops_arena_text(arena, ttops_buf_text(&text));

    ttops_buf_free(&text);
    keep(found, finding);
}

void ttops_defects_add_misfit(ttops_defects *found, ttops_rule rule, const ttops_json *object, const char *key,
                              const char *expected)
{
    enum { LONGEST_SHOWN = 80 };
    const ttops_json *member = ttops_json_get(object, key);

    if (member)
        ttops_defects_add(found, rule, member, "expected %s, found %s", expected,
                          ttops_shown(found->record->arena, member, LONGEST_SHOWN));
    else
        ttops_defects_add(found, rule, object, "\"%s\" is missing", key);
}

bool ttops_defects_add_refusal(void *ctx, const ttops_error *refusal)
{
    ttops_defects *found = ctx;

    keep(found, ttops_defect_of_error(found->record->arena, TTOPS_RULE_INVALID_VALUE, found->file, refusal));
    return !is_full(found);
}

static int by_place(const void *left, const void *right)
{
    const ttops_defect *first = left;
    const ttops_defect *second = right;

    if (first->position.line != second->position.line)
        return TTOPS_ORDER(first->position.line, second->position.line);
    if (first->position.column != second->position.column)
        return TTOPS_ORDER(first->position.column, second->position.column);
    return first->rule != second->rule ? TTOPS_ORDER(first->rule, second->rule)
                                       : ttops_text_order(first->cause, second->cause);
}

void ttops_defects_sort(ttops_defects *found)
{
    ttops_list_sort(&found->list, by_place);
}
