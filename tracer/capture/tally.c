#include "tracer/capture/capture.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/json/json.h"
#include "base/threads.h"

#define JSON_SPACES " \t\n\r"

enum {
    LARGEST_REMEMBERED = 256 * 1024,
    /* Texts that hold a time or tensors' values never come again, so there is a limit to how many are kept. */
    BYTES_AT_FIRST = 8 << 20,
    BYTES_FOR_A_CALL = 16 * 1024,
    MOST_ID_DIGITS = 18,
    LARGEST_BATCH = 2048,
    FILES_A_THREAD = 256, /* with fewer, starting it would not pay */
};

/* Where the digits begin, if `bracket` ends a string value such as "<Semaphore object at 0x7f00ab>"; else NULL. */
static char *address_before(char *bracket, const char *start)
{
    static const char marker[] = " at 0x";
    char *digits = bracket;

    if (bracket[1] != '"' || bracket[2 + strspn(bracket + 2, JSON_SPACES)] == ':')
        return NULL;
    while (digits > start && isxdigit((unsigned char)digits[-1]))
        digits--;
    return digits < bracket && (size_t)(digits - start) >= strlen(marker) &&
                   ttops_starts_with(digits - strlen(marker), marker)
               ? digits
               : NULL;
}

static void zero_addresses(ttops_buf *file)
{
    for (char *bracket = file->data; (bracket = strchr(bracket, '>')) != NULL; bracket++) {
        char *digits = address_before(bracket, file->data);
        if (digits)
            memset(digits, '0', (size_t)(bracket - digits));
    }
}

/* With one read, which is all that most files cost. False if it is large or fails; the careful way then says why. */
static bool read_quickly(ttops_buf *text, const char *path)
{
    ttops_buf_clear(text);

    int fd = ttops_buf_reserve(text, LARGEST_REMEMBERED) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return false;

    ssize_t size = read(fd, text->data, LARGEST_REMEMBERED);
    (void)close(fd);
    text->size = size > 0 ? (size_t)size : 0;
    (void)ttops_buf_text(text);
    zero_addresses(text);
    return size > 0 && size < LARGEST_REMEMBERED;
}

/* What follows {"operation_id": N. It is empty if the text begins otherwise. */
static ttops_span after_the_id(const ttops_buf *file)
{
    static const char *const tokens[] = {"{", "\"operation_id\"", ":"};
    const char *next = file->data;

    for (size_t i = 0; i < TTOPS_COUNT(tokens); i++) {
        if (!ttops_starts_with(next, tokens[i]))
            return (ttops_span){0};
        next += strlen(tokens[i]);
        next += strspn(next, JSON_SPACES);
    }
    size_t digits = strspn(next, TTOPS_DIGITS);
    if (digits == 0 || digits > MOST_ID_DIGITS || (digits > 1 && next[0] == '0') || next[digits] != ',')
        return (ttops_span){0};
    return (ttops_span){next + digits, file->size - (size_t)(next + digits - file->data)};
}

/* Leaves the text of the call in tally->text; of one that is not taken, only its operation. */
static bool spell_call(ttops_raw_tally *tally, ttops_arena *arena, const ttops_json *document, ttops_misfit *misfit)
{
    ttops_raw_call call;
    bool converted = ttops_raw_convert(arena, document, tally->filter, &call, misfit);

    ttops_buf_clear(&tally->text);
    tally->fate = call.fate;
    if (converted && call.fate != TTOPS_RAW_TAKEN) {
        ttops_buf_add_text(&tally->text, call.operation);
    } else if (converted) {
        ttops_buf_add_char(&tally->text, '[');
        ttops_json_put_string(&tally->text, NULL, call.operation);
        ttops_json_put(&tally->text, NULL, &call.body);
        ttops_json_put(&tally->text, NULL, &call.mesh);
        ttops_buf_add_char(&tally->text, ']');
    }
    tally->text.failed |= arena->failed;
    return converted;
}

static bool convert_quickly(ttops_raw_tally *tally, const char *path)
{
    ttops_span text = {tally->file.data, tally->file.size};
    ttops_json document;
    ttops_misfit misfit;
    ttops_error ignored;

    ttops_arena_reset(&tally->arena);
    return ttops_json_parse(&tally->arena, path, text, &document, &ignored) == TTOPS_OK &&
           spell_call(tally, &tally->arena, &document, &misfit);
}

/* The careful way takes any size and encoding, and knows the place of a fault. */
static ttops_status convert_carefully(void *ctx, ttops_json_stream *stream, const ttops_json *document,
                                      ttops_arena *arena, ttops_error *err)
{
    ttops_misfit misfit;

    return spell_call(ctx, arena, document, &misfit)
               ? TTOPS_OK
               : ttops_json_fail(stream, misfit.value, err, "expected %s", misfit.expected);
}

static int by_message(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static ttops_status note_problem(ttops_raw_tally *tally, const char *message, ttops_error *err)
{
    char *copy = strdup(message);

    tally->unreadable++;
    if (!copy || !ttops_list_push(&tally->problems, copy)) {
        free(copy);
        return ttops_fail_memory(err);
    }
    ttops_list_sort(&tally->problems, by_message);
    if (tally->problems.count > TTOPS_RAW_PROBLEMS_KEPT)
        free(tally->problems.items[--tally->problems.count]);
    return TTOPS_OK;
}

static ttops_status number_the_call(ttops_raw_tally *tally, uint32_t *number, ttops_error *err)
{
    if (ttops_intern_add_buf(&tally->call_texts, &tally->text, number, err) != TTOPS_OK)
        return err->status;
    if (*number < tally->calls.count)
        return TTOPS_OK;

    ttops_raw_count counted = {.text = ttops_intern_text(&tally->call_texts, *number)};
    return ttops_list_push(&tally->calls, counted) ? TTOPS_OK : ttops_fail_memory(err);
}

static ttops_status number_the_unlisted(ttops_raw_tally *tally, uint32_t *number, ttops_error *err)
{
    if (ttops_intern_add_text(&tally->unlisted_names, ttops_buf_text(&tally->text), number, err) != TTOPS_OK)
        return err->status;
    if (*number < tally->unlisted.count)
        return TTOPS_OK;

    ttops_raw_unlisted unlisted = {ttops_intern_text(&tally->unlisted_names, *number)};
    return ttops_list_push(&tally->unlisted, unlisted) ? TTOPS_OK : ttops_fail_memory(err);
}

static ttops_status place_the_call(ttops_raw_tally *tally, ttops_raw_place *place, ttops_error *err)
{
    *place = (ttops_raw_place){tally->fate};
    if (tally->text.failed)
        return ttops_fail_memory(err);
    if (place->fate == TTOPS_RAW_UNLISTED)
        return number_the_unlisted(tally, &place->number, err);
    return place->fate == TTOPS_RAW_TAKEN ? number_the_call(tally, &place->number, err) : TTOPS_OK;
}

static ttops_status remember(ttops_raw_tally *tally, ttops_span text, ttops_raw_place place, ttops_error *err)
{
    uint32_t number = 0;

    if (text.size == 0 || tally->remembered_bytes + text.size > BYTES_AT_FIRST + BYTES_FOR_A_CALL * tally->calls.count)
        return TTOPS_OK;
    tally->remembered_bytes += text.size;
    if (ttops_intern_add(&tally->file_texts, text.data, text.size, &number, err) != TTOPS_OK)
        return err->status;
    return ttops_list_push(&tally->file_places, place) ? TTOPS_OK : ttops_fail_memory(err);
}

static ttops_status count_file(ttops_raw_tally *tally, ttops_raw_place place, const char *path, ttops_error *err)
{
    if (place.fate == TTOPS_RAW_UNLISTED)
        tally->unlisted.items[place.number].files++;
    if (place.fate != TTOPS_RAW_TAKEN) {
        tally->filtered++;
        return TTOPS_OK;
    }

    ttops_raw_count *counted = &tally->calls.items[place.number];
    tally->taken++;
    if (counted->count++ == 0 || strcmp(path, counted->first_file.data) < 0) {
        ttops_buf_clear(&counted->first_file);
        ttops_buf_add(&counted->first_file, path, strlen(path) + 1);
    }
    return ttops_buf_status(&counted->first_file, err);
}

/* Its text may have become known since its batch was read. */
static ttops_status count_unknown_file(ttops_raw_tally *tally, const char *path, ttops_error *err)
{
    static const ttops_json_visitor visitor = {.value = convert_carefully};
    bool is_read = read_quickly(&tally->file, path);
    ttops_span rest = is_read ? after_the_id(&tally->file) : (ttops_span){0};
    uint32_t known = ttops_intern_find(&tally->file_texts, rest.data, rest.size);
    ttops_raw_place place;

    if (known != TTOPS_NONE)
        return count_file(tally, tally->file_places.items[known], path, err);
    if (!is_read || !convert_quickly(tally, path)) {
        ttops_error problem;
        rest.size = 0;
        if (ttops_json_read_file(path, &visitor, tally, &problem) != TTOPS_OK)
            return tally->text.failed ? ttops_fail_memory(err) : note_problem(tally, problem.message, err);
    }
    if (place_the_call(tally, &place, err) != TTOPS_OK || remember(tally, rest, place, err) != TTOPS_OK)
        return err->status;
    return count_file(tally, place, path, err);
}

typedef struct {
    const ttops_raw_tally *tally;
    atomic_size_t next;
} pile;

/* Each thread writes only to the files of the batch that it took. */
static void recognise_files(void *ctx, bool is_caller)
{
    pile *files = ctx;
    const ttops_raw_tally *tally = files->tally;
    ttops_buf text = {0};

    for (size_t i = 0; (i = atomic_fetch_add(&files->next, 1)) < tally->batch.count;) {
        ttops_raw_waiting *file = &tally->batch.items[i];
        ttops_span rest = read_quickly(&text, file->path) ? after_the_id(&text) : (ttops_span){0};
        file->text = ttops_intern_find(&tally->file_texts, rest.data, rest.size);
    }
    ttops_buf_free(&text);
}

static ttops_status count_batch(ttops_raw_tally *tally, ttops_error *err)
{
    const size_t worthwhile = tally->batch.count / FILES_A_THREAD;
    const size_t processors = ttops_processors();
    ttops_status status = TTOPS_OK;

    ttops_share_work(recognise_files, &(pile){.tally = tally}, worthwhile < processors ? worthwhile : processors);
    for (size_t i = 0; status == TTOPS_OK && i < tally->batch.count; i++) {
        const ttops_raw_waiting *file = &tally->batch.items[i];
        status = file->text == TTOPS_NONE ? count_unknown_file(tally, file->path, err)
                                          : count_file(tally, tally->file_places.items[file->text], file->path, err);
    }
    tally->batch.count = 0;
    ttops_arena_reset(&tally->batch_paths);
    return status;
}

ttops_status ttops_raw_tally_add(ttops_raw_tally *tally, const char *path, ttops_error *err)
{
    const ttops_raw_waiting file = {ttops_arena_text(&tally->batch_paths, path), TTOPS_NONE};

    if (!file.path || !ttops_list_push(&tally->batch, file))
        return ttops_fail_memory(err);

    /* A file that is not recognised is read twice, so batches grow only as fast as texts can have become known. */
    const size_t counted = tally->taken + tally->filtered + tally->unreadable;
    return tally->batch.count > counted || tally->batch.count == LARGEST_BATCH ? count_batch(tally, err) : TTOPS_OK;
}

static int by_first_file(const void *left, const void *right)
{
    return strcmp(((const ttops_raw_count *)left)->first_file.data, ((const ttops_raw_count *)right)->first_file.data);
}

static int by_operation(const void *left, const void *right)
{
    return strcmp(((const ttops_raw_unlisted *)left)->operation, ((const ttops_raw_unlisted *)right)->operation);
}

static void forget_files(ttops_raw_tally *tally)
{
    ttops_intern_free(&tally->file_texts);
    ttops_list_free(&tally->file_places);
    ttops_list_free(&tally->batch);
    ttops_arena_free(&tally->batch_paths);
    ttops_buf_free(&tally->file);
    ttops_buf_free(&tally->text);
    ttops_arena_free(&tally->arena);
}

ttops_status ttops_raw_tally_finish(ttops_raw_tally *tally, ttops_error *err)
{
    if (count_batch(tally, err) != TTOPS_OK)
        return err->status;
    forget_files(tally);
    ttops_list_sort(&tally->calls, by_first_file);
    ttops_list_sort(&tally->unlisted, by_operation);
    return TTOPS_OK;
}

ttops_status ttops_raw_tally_call(const ttops_raw_count *counted, ttops_arena *arena, ttops_raw_call *call,
                                  ttops_error *err)
{
    ttops_json parts;

    if (ttops_json_parse(arena, counted->first_file.data, ttops_span_of(counted->text), &parts, err) != TTOPS_OK)
        return err->status;
    *call = (ttops_raw_call){TTOPS_RAW_TAKEN, parts.items[0].text, parts.items[1], parts.items[2]};
    return TTOPS_OK;
}

void ttops_raw_tally_free(ttops_raw_tally *tally)
{
    forget_files(tally);
    for (size_t i = 0; i < tally->calls.count; i++)
        ttops_buf_free(&tally->calls.items[i].first_file);
    for (size_t i = 0; i < tally->problems.count; i++)
        free(tally->problems.items[i]);
    ttops_list_free(&tally->calls);
    ttops_list_free(&tally->problems);
    ttops_list_free(&tally->unlisted);
    ttops_intern_free(&tally->call_texts);
    ttops_intern_free(&tally->unlisted_names);
    *tally = (ttops_raw_tally){.filter = tally->filter};
}
