/* Feeds text to yajl, and steps in where yajl and Python disagree.
 *
 * yajl rejects NaN and the infinities, and silently corrupts unpaired surrogates. A filter that tracked strings would
 * cost a second pass over every byte. Instead the C library searches for those rare words and for backslashes, yajl is
 * fed up to each find, and the few bytes since its last token tell whether the find is inside a string. */
#include "base/json/stream.h"

enum {
    LOOKAHEAD = 16, /* more than "-Infinity" or an escaped surrogate pair */
    ESCAPE_SIZE = sizeof "\\u0000" - 1,
};

/* yajl reports a string when it ends, so a quote since the last token is one that is still open. */
static bool in_string(const ttops_json_stream *stream)
{
    size_t start = ttops_json_token_start(stream, stream->token_end);

    return start < stream->fed && stream->window.data[start] == '"';
}

static bool is_complete(const ttops_json_stream *stream)
{
    return stream->frames[0].count > 0;
}

/* A line of a merge conflict is never JSON, so that is where to look for one. */
static ttops_status fail_syntax(ttops_json_stream *stream, size_t offset, const char *cause)
{
    const char *text = stream->window.data;
    ttops_position place = ttops_json_position_at(stream, offset);

    if (ttops_refuse_conflict_mark(stream->name, place, text + offset, stream->err) != TTOPS_OK)
        return TTOPS_INPUT;
    if (offset < stream->window.size && text[offset] == '\0')
        cause = "there is a NUL byte here";
    ttops_json_error_at_offset(stream, offset, "malformed JSON: %s", cause);
    ttops_error_hint(stream->err, "mend the file at that place, or produce it again");
    return TTOPS_INPUT;
}

static ttops_status fail_trailing_text(ttops_json_stream *stream)
{
    size_t offset = stream->token_end + strspn(stream->window.data + stream->token_end, TTOPS_SPACES);

    return fail_syntax(stream, offset, "more text follows the end of the document");
}

static ttops_status fail_as_yajl_says(ttops_json_stream *stream)
{
    if (is_complete(stream))
        return fail_trailing_text(stream);

    /* The text reads "lexical error: invalid char in json text.\n". */
    char *report = (char *)yajl_get_error(stream->yajl, 0, NULL, 0);
    char *cause = strstr(report, ": ") ? strstr(report, ": ") + 2 : report;
    size_t size = strcspn(cause, "\n");
    cause[size > 0 && cause[size - 1] == '.' ? size - 1 : size] = '\0';

    /* yajl's offset is somewhere in or just after the offending token, whose start is of more use. */
    size_t stopped = stream->fed + (stream->bare_word ? 1 : yajl_get_bytes_consumed(stream->yajl));
    size_t start = ttops_json_token_start(stream, stream->token_end);
    ttops_status status = fail_syntax(stream, start <= stopped || stopped == 0 ? start : stopped - 1, cause);
    yajl_free_error(stream->yajl, (unsigned char *)report);
    return status;
}

static ttops_status show_to_yajl(ttops_json_stream *stream, const char *text, size_t size)
{
    yajl_status result = yajl_parse(stream->yajl, (const unsigned char *)text, size);

    if (result == yajl_status_client_canceled)
        return stream->status;
    return result == yajl_status_ok ? TTOPS_OK : fail_as_yajl_says(stream);
}

static ttops_status feed_to(ttops_json_stream *stream, size_t offset)
{
    if (offset <= stream->fed)
        return TTOPS_OK;

    ttops_status status = show_to_yajl(stream, stream->window.data + stream->fed, offset - stream->fed);
    stream->fed = offset;
    return status;
}

/* From inside a string: the offset of its closing quote, or the end of the window. */
static size_t string_end(const ttops_json_stream *stream, size_t offset)
{
    while (offset < stream->window.size && stream->window.data[offset] != '"')
        offset += stream->window.data[offset] == '\\' ? 2 : 1;
    return offset < stream->window.size ? offset : stream->window.size;
}

/* Takes the word at *offset, and moves on to where the next may be. */
static ttops_status feed_bare_word(ttops_json_stream *stream, size_t *offset, const char *word)
{
    if (feed_to(stream, *offset) != TTOPS_OK)
        return stream->err->status;
    if (in_string(stream)) { /* stopping at each word in it would have yajl scan the string again and again */
        *offset = string_end(stream, *offset);
        return TTOPS_OK;
    }
    if (ttops_json_token_start(stream, stream->token_end) < *offset)
        return fail_syntax(stream, *offset, "invalid char in json text");

    stream->bare_word = word;
    ttops_status status = show_to_yajl(stream, "null", strlen("null"));
    stream->bare_word = NULL;
    stream->fed = *offset += strlen(word);
    return status;
}

/* The code unit of a \uXXXX at `text`, or -1. */
static long escaped_unit(const char *text)
{
    char digits[5] = {0};

    if (text[0] != '\\' || text[1] != 'u' || strnlen(text, ESCAPE_SIZE) < ESCAPE_SIZE)
        return -1;
    memcpy(digits, text + 2, 4);
    return ttops_made_of(digits, TTOPS_HEX_DIGITS) ? strtol(digits, NULL, 16) : -1;
}

static bool is_surrogate(long unit, long first_of_half)
{
    return unit >= first_of_half && unit < first_of_half + 0x400;
}

/* Checks the escape at *offset, and moves past it. */
static ttops_status check_escape(ttops_json_stream *stream, size_t *offset)
{
    static const char replacement[ESCAPE_SIZE] = {'\\', 'u', 'f', 'f', 'f', 'd'};
    char *escape = stream->window.data + *offset;
    long unit = escaped_unit(escape);

    if (is_surrogate(unit, 0xd800) && is_surrogate(escaped_unit(escape + ESCAPE_SIZE), 0xdc00)) {
        *offset += 2 * (size_t)ESCAPE_SIZE;
        return TTOPS_OK;
    }

    bool may_be_cut = stream->window.size - *offset < 2 * (size_t)ESCAPE_SIZE && !strchr(escape, '"');
    if (may_be_cut || (unit != 0 && !is_surrogate(unit, 0xd800) && !is_surrogate(unit, 0xdc00))) {
        *offset += escape[1] != '\0' ? 2 : 1;
        return TTOPS_OK;
    }
    if (stream->visitor->replaces_bad_escapes) {
        memcpy(escape, replacement, sizeof replacement);
        *offset += sizeof replacement;
        return TTOPS_OK;
    }
    if (feed_to(stream, *offset) != TTOPS_OK)
        return stream->err->status;
    ttops_json_error_at_offset(stream, *offset, "%.*s is %s, which PostgreSQL cannot hold as text", ESCAPE_SIZE, escape,
                               unit == 0 ? "a NUL character" : "a lone surrogate");
    ttops_error_hint(stream->err, "remove that escape, or write \\ufffd in its place");
    return TTOPS_INPUT;
}

/* The offset of the next `word`, or SIZE_MAX. strstr() is several times slower on some processors. */
static size_t find(const ttops_json_stream *stream, size_t from, const char *word)
{
    const char *text = stream->window.data;
    const char *end = text + stream->window.size;

    for (const char *next = text + from; (next = memchr(next, word[0], (size_t)(end - next))) != NULL; next++)
        if (word[1] == '\0' || (next[1] == word[1] && ttops_starts_with(next, word)))
            return (size_t)(next - text);
    return SIZE_MAX;
}

static size_t find_infinity(const ttops_json_stream *stream, size_t from)
{
    size_t offset = find(stream, from, "Infinity");

    return offset != SIZE_MAX && offset > from && stream->window.data[offset - 1] == '-' ? offset - 1 : offset;
}

/* Feeds the window up to `limit`, or just past it so as not to split an escape or a bare word. */
static ttops_status feed_window(ttops_json_stream *stream, size_t limit)
{
    size_t escapes_checked = stream->fed;
    size_t escape = find(stream, stream->fed, "\\");
    size_t nan = find(stream, stream->fed, "NaN");
    size_t infinity = find_infinity(stream, stream->fed);
    ttops_status status = TTOPS_OK;

    stream->window_is_ascii =
        ttops_is_ascii((ttops_span){stream->window.data + stream->fed, stream->window.size - stream->fed});
    while (status == TTOPS_OK && (escape < limit || nan < limit || infinity < limit)) {
        if (escape < nan && escape < infinity) {
            escapes_checked = escape;
            status = check_escape(stream, &escapes_checked);
            escape = find(stream, escapes_checked, "\\");
            continue;
        }
        size_t next = nan < infinity ? nan : infinity;
        const char *signed_infinity = stream->window.data[next] == '-' ? "-Infinity" : "Infinity";
        status = feed_bare_word(stream, &next, next == nan ? "NaN" : signed_infinity);
        nan = nan < next ? find(stream, next, "NaN") : nan;
        infinity = infinity < next ? find_infinity(stream, next) : infinity;
    }
    return status == TTOPS_OK ? feed_to(stream, escapes_checked > limit ? escapes_checked : limit) : status;
}

/* Where the text ends if the start of a bare word is left off it, which yajl would call malformed. */
static size_t end_without_cut_word(const ttops_buf *window)
{
    static const char *const words[] = {"-Infinity", "Infinity", "NaN"};

    for (size_t i = 0; i < TTOPS_COUNT(words); i++)
        for (size_t size = strlen(words[i]) - 1; size > 0; size--)
            if (size <= window->size && memcmp(window->data + window->size - size, words[i], size) == 0)
                return window->size - size;
    return window->size;
}

static ttops_status feed_last(ttops_json_stream *stream)
{
    if (feed_window(stream, end_without_cut_word(&stream->window)) != TTOPS_OK)
        return stream->err->status;

    /* Only a document that is one number needs the extra space to end; any other number may have been cut short. */
    if (stream->depth == 0 && !is_complete(stream) && show_to_yajl(stream, " ", 1) != TTOPS_OK)
        return stream->err->status;
    if (is_complete(stream)) {
        bool blank =
            strspn(stream->window.data + stream->token_end, TTOPS_SPACES) == stream->window.size - stream->token_end;
        return blank ? TTOPS_OK : fail_trailing_text(stream);
    }
    if (stream->depth == 0 && ttops_json_token_start(stream, 0) == stream->window.size)
        return ttops_fail_empty(stream->name, stream->err);

    ttops_json_error_at_offset(stream, stream->window.size, "the file is cut off: it ends inside %s",
                               stream->depth > 0 ? ttops_json_type_name(stream->frames[stream->depth].self.type)
                                                 : "a value");
    ttops_error_hint(stream->err, "the program that wrote or copied it may not have finished; produce it again");
    return TTOPS_INPUT;
}

/* Drops the text that no error can refer to any more, and refuses to hold on to too much. */
static ttops_status slide_window(ttops_json_stream *stream)
{
    if (stream->action != TTOPS_JSON_CAPTURE)
        ttops_json_move_anchor(stream, stream->token_end);
    ttops_buf_consume(&stream->window, stream->anchor);
    ttops_indents_forget_before(&stream->indents, stream->anchor_position.line);
    stream->fed -= stream->anchor;
    stream->token_end -= stream->anchor;
    stream->anchor = 0;

    /* An escape takes up to six bytes for each that it stands for. */
    size_t token = ttops_json_token_start(stream, stream->token_end);
    if (token < stream->fed && stream->fed - token > 6 * (size_t)TTOPS_JSON_MAX_STRING)
        ttops_json_error_at_offset(stream, token, "past the limit of %d MiB in a string", TTOPS_JSON_MAX_STRING >> 20);
    else if (stream->fed > TTOPS_JSON_MAX_CAPTURE)
        ttops_json_error_at_offset(stream, ttops_json_token_start(stream, 0), "past the limit of %d MiB in one record",
                                   TTOPS_JSON_MAX_CAPTURE >> 20);
    else
        return TTOPS_OK;
    return TTOPS_INPUT;
}

/* The visitor gets to see what came before the failure, as it does in a plain file that is cut off. */
static ttops_status fail_to_read(ttops_json_stream *stream)
{
    ttops_error cause = *stream->err;

    (void)ttops_buf_text(&stream->window);
    if (stream->window.size > LOOKAHEAD)
        (void)feed_window(stream, stream->window.size - LOOKAHEAD);
    *stream->err = cause;
    return cause.status;
}

/* yajl scans an unfinished token again with each piece, so pieces grow with it. */
static ttops_status fill_window(ttops_json_stream *stream, bool *at_end)
{
    ttops_buf *window = &stream->window;
    size_t wanted = window->size + TTOPS_INPUT_PIECE + (stream->fed - stream->token_end);

    (void)ttops_buf_reserve(window, wanted - window->size + TTOPS_INPUT_PIECE);
    while (!*at_end && window->size < wanted) {
        size_t size = 0;
        if (ttops_input_read(stream->input, window->data + window->size, TTOPS_INPUT_PIECE, &size, stream->err) !=
            TTOPS_OK)
            return fail_to_read(stream);
        window->size += ttops_indents_strip(&stream->indents, window->data + window->size, size);
        *at_end = size == 0;
    }
    (void)ttops_buf_text(window);
    return TTOPS_OK;
}

static ttops_status feed_file(ttops_json_stream *stream)
{
    bool at_end = false;
    ttops_status status = fill_window(stream, &at_end);

    while (status == TTOPS_OK && !at_end) {
        status = feed_window(stream, stream->window.size - LOOKAHEAD);
        if (status == TTOPS_OK)
            status = slide_window(stream);
        if (status == TTOPS_OK)
            status = fill_window(stream, &at_end);
    }
    return status == TTOPS_OK ? feed_last(stream) : status;
}

static void *resize_for_yajl(void *ctx, void *memory, size_t size)
{
    return ttops_resize(memory, size, 1);
}

static void *allocate_for_yajl(void *ctx, size_t size)
{
    return ttops_resize(NULL, size, 1);
}

static void free_for_yajl(void *ctx, void *memory)
{
    free(memory);
}

/* Runs `feed` on a stream of which the caller has filled in the source, the visitor and the arena. */
static ttops_status run(ttops_json_stream *stream, ttops_status (*feed)(ttops_json_stream *))
{
    ttops_json_frame frames[TTOPS_JSON_MAX_DEPTH + 1];
    yajl_alloc_funcs allocator = {allocate_for_yajl, resize_for_yajl, free_for_yajl};

    frames[0] = (ttops_json_frame){0};
    stream->frames = frames;
    stream->frames_used = 1;
    stream->action = TTOPS_JSON_ENTER;
    stream->anchor_position = (ttops_position){1, 1};
    stream->yajl = yajl_alloc(&ttops_json_callbacks, &allocator, stream);
    (void)yajl_config(stream->yajl, yajl_dont_validate_strings, 1); /* it only refuses an unknown option */

    ttops_status status = feed(stream);
    yajl_free(stream->yajl);
    for (size_t i = 0; i < stream->frames_used; i++)
        ttops_buf_free(&frames[i].key);
    stream->frames = NULL;
    ttops_list_free(&stream->stack);
    ttops_buf_free(&stream->window);
    ttops_buf_free(&stream->indents.widths);
    return status;
}

ttops_status ttops_json_read(ttops_input *input, const char *name, const ttops_json_visitor *visitor, void *ctx,
                             ttops_error *err)
{
    ttops_arena arena = {0};
    ttops_json_stream stream = {
        .name = name, .input = input, .visitor = visitor, .ctx = ctx, .err = err, .arena = &arena};
    ttops_status status = run(&stream, feed_file);

    ttops_arena_free(&arena);
    return status;
}

ttops_status ttops_json_read_file(const char *path, const ttops_json_visitor *visitor, void *ctx, ttops_error *err)
{
    ttops_input *input = NULL;
    ttops_status status = ttops_input_open(path, &input, err);

    if (status == TTOPS_OK)
        status = ttops_json_read(input, ttops_input_name(path), visitor, ctx, err);
    ttops_input_close(input);
    return status;
}

typedef struct {
    ttops_json_check_fn *check;
    ttops_json *value;
} document;

static ttops_status keep_document(void *ctx, ttops_json_stream *stream, const ttops_json *value, ttops_arena *arena,
                                  ttops_error *err)
{
    const document *whole = ctx;

    *whole->value = *value;
    return whole->check ? whole->check(stream, whole->value, arena, err) : TTOPS_OK;
}

static const ttops_json_visitor document_visitor = {.value = keep_document};

ttops_status ttops_json_load(const char *path, ttops_json_check_fn *check, ttops_arena *arena, ttops_json *value,
                             ttops_error *err)
{
    ttops_json_stream stream = {ttops_input_name(path),    NULL, &document_visitor,
                                &(document){check, value}, err,  .arena = arena,
                                .keep_arena = true};
    ttops_status status = ttops_input_open(path, &stream.input, err);

    if (status == TTOPS_OK)
        status = run(&stream, feed_file);
    ttops_input_close(stream.input);
    return status;
}

ttops_status ttops_json_parse(ttops_arena *arena, const char *name, ttops_span text, ttops_json *value,
                              ttops_error *err)
{
    ttops_json_stream stream = {name, NULL,           &document_visitor, &(document){NULL, value},
                                err,  .arena = arena, .keep_arena = true};

    ttops_buf_add(&stream.window, text.data, text.size);
    (void)ttops_buf_text(&stream.window);
    return run(&stream, feed_last);
}
