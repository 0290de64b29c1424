/* JSON in and out: a file reads as text in memory does, and each way of writing a value reads back as that value. */
#include "base/io/layer.h"
#include "base/json/json.h"
#include "tests/fuzz/fuzz.h"

static ttops_span spelled(const ttops_json *value, ttops_json_style style)
{
    ttops_buf text = {0};

    ttops_json_write(&text, value, style);
    return fuzz_take(&text);
}

static ttops_span indented(ttops_span json)
{
    ttops_buf text = {0};

    ttops_json_indent(&text, json, 1);
    return fuzz_take(&text);
}

static ttops_span joined(ttops_span first, ttops_span second)
{
    ttops_buf text = {0};

    ttops_json_join_objects(&text, first, second);
    return fuzz_take(&text);
}

static void require_reads_as(ttops_span text, const ttops_json *value)
{
    ttops_json read;
    ttops_error err;

    require_ok(ttops_json_parse(fuzz_arena(), "written", text, &read, &err), &err);
    require(ttops_json_equal(&read, value));
}

static void check_join(const ttops_json *first, const ttops_json *second)
{
    if (!ttops_json_is(first, TTOPS_JSON_OBJECT) || !ttops_json_is(second, TTOPS_JSON_OBJECT))
        return;

    ttops_json both = *first;
    for (size_t i = 0; i < second->size; i++)
        both = ttops_json_with(fuzz_arena(), &both, second->items[i].key, second->items[i]);
    require(fuzz_same(joined(spelled(first, TTOPS_JSON_COMPACT), spelled(second, TTOPS_JSON_COMPACT)),
                      spelled(&both, TTOPS_JSON_COMPACT)));
}

static ttops_status spell_document(void *ctx, ttops_json_stream *stream, const ttops_json *value, ttops_arena *arena,
                                   ttops_error *err)
{
    *(ttops_span *)ctx = spelled(value, TTOPS_JSON_PYTHON);
    return TTOPS_OK;
}

/* Whether a file would reach the parser just as it is. */
static bool is_plain(ttops_span input)
{
    return ttops_sniff_compression(input) == TTOPS_UNCOMPRESSED && !ttops_has_utf16_mark(input) &&
           !memchr(input.data, '\0', input.size) && !ttops_starts_with(fuzz_text(input), TTOPS_BYTE_ORDER_MARK);
}

/* `value` is NULL for text that is not JSON. */
static void check_as_file(ttops_span input, const ttops_json *value)
{
    static const ttops_json_visitor visitor = {.value = spell_document};
    ttops_span read = ttops_span_of("");
    ttops_error err;
    bool taken = fuzz_accepted(ttops_json_read_file(fuzz_file(input), &visitor, &read, &err), &err);

    require(value ? taken && fuzz_same(read, spelled(value, TTOPS_JSON_PYTHON)) : !taken);
}

void fuzz(ttops_span input)
{
    ttops_json value;
    ttops_error err;
    bool is_json = fuzz_accepted(ttops_json_parse(fuzz_arena(), "input", input, &value, &err), &err);

    if (is_plain(input))
        check_as_file(input, is_json ? &value : NULL);
    if (!is_json) { /* these two promise to be safe on any text */
        (void)indented(input);
        (void)joined(input, input);
        return;
    }

    ttops_span compact = spelled(&value, TTOPS_JSON_COMPACT);
    ttops_span python = spelled(&value, TTOPS_JSON_PYTHON);
    require(ttops_is_ascii(python) && fuzz_same(indented(compact), indented(python)));
    require_reads_as(compact, &value);
    require_reads_as(python, &value);
    require_reads_as(indented(compact), &value);
    check_join(ttops_json_item(&value, 0), ttops_json_item(&value, 1));
}
