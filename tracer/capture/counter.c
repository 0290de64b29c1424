/* A model makes the same few thousand calls again and again, and their files differ only in the number at the top and
 * in the addresses of objects. So the rest of a file's text is remembered, and one that comes again is counted without
 * being parsed. Most of the time then goes into opening files, so they wait in batches, which several threads read.
 * Together, that counts 200,000 files of 2,000 calls six times as fast as Python parses them. */
#include "tracer/capture/calls.h"

#include <ctype.h>
#include <stdatomic.h>

#include "base/io/io.h"
#include "base/names.h"
#include "base/threads.h"

#define JSON_SPACES " \t\n\r"

enum {
    LARGEST_REMEMBERED = 256 * 1024,
    /* Texts that hold a time or tensors' values never come again, so there is a limit to how many are kept. */
    BYTES_AT_FIRST = 8 << 20,
    BYTES_FOR_A_CALL = 16 * 1024,
    MOST_ID_DIGITS = 18,
    PROBLEMS_KEPT = 10,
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

/* False if it is large or fails; the careful way then says why. */
static bool read_quickly(ttops_buf *text, const char *path)
{
    if (!ttops_read_file(path, LARGEST_REMEMBERED, text))
        return false;
    (void)ttops_buf_text(text); /* for the terminator */
    zero_addresses(text);
    return true;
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

/* Leaves the text of the call in counter->call; of one that is not taken, only its operation. */
static bool spell_call(ttops_raw_counter *counter, ttops_arena *arena, const ttops_json *document, ttops_misfit *misfit)
{
    ttops_raw_call call;

    if (!ttops_raw_convert(arena, document, counter->filter, &call, misfit))
        return false;

    const ttops_json parts[] = {ttops_json_make_string(call.operation), call.body, call.mesh};
    ttops_json whole = ttops_array_of(arena, parts, TTOPS_COUNT(parts));
    counter->fate = call.fate;
    ttops_buf_clear(&counter->call);
    if (call.fate == TTOPS_RAW_TAKEN)
        ttops_json_write(&counter->call, &whole, TTOPS_JSON_COMPACT);
    else
        ttops_buf_add_text(&counter->call, call.operation);
    return true;
}

static bool convert_quickly(ttops_raw_counter *counter, const char *path)
{
    ttops_json document;
    ttops_misfit misfit;
    ttops_error ignored;

    ttops_arena_reset(&counter->arena);
    return ttops_json_parse(&counter->arena, path, ttops_buf_span(&counter->file), &document, &ignored) == TTOPS_OK &&
           spell_call(counter, &counter->arena, &document, &misfit);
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

static void note_problem(ttops_raw_counter *counter, const char *message)
{
    counter->unreadable++;
    ttops_list_push(&counter->problems, ttops_allocated(strdup(message)));
    ttops_list_sort(&counter->problems, ttops_by_name);
    if (counter->problems.count > PROBLEMS_KEPT)
        free(counter->problems.items[--counter->problems.count]);
}

static ttops_raw_place place_the_call(ttops_raw_counter *counter)
{
    if (counter->fate == TTOPS_RAW_UNWANTED)
        return (ttops_raw_place){counter->fate};

    bool is_taken = counter->fate == TTOPS_RAW_TAKEN;
    ttops_intern *texts = is_taken ? &counter->call_texts : &counter->unlisted_names;
    uint32_t number = ttops_intern_buf(texts, &counter->call);
    if (is_taken && number == counter->calls.count)
        ttops_list_push(&counter->calls, (ttops_raw_count){ttops_intern_text(texts, number)});
    if (!is_taken && number == counter->unlisted.count)
        ttops_list_push(&counter->unlisted, (ttops_raw_unlisted){ttops_intern_text(texts, number)});
    return (ttops_raw_place){counter->fate, number};
}

static void remember(ttops_raw_counter *counter, ttops_span text, ttops_raw_place place)
{
    if (text.size == 0 ||
        counter->remembered_bytes + text.size > BYTES_AT_FIRST + BYTES_FOR_A_CALL * counter->calls.count)
        return;
    counter->remembered_bytes += text.size;
    (void)ttops_intern_bytes(&counter->file_texts, text.data, text.size);
    ttops_list_push(&counter->file_places, place);
}

static void count_file(ttops_raw_counter *counter, ttops_raw_place place, const char *path)
{
    if (place.fate == TTOPS_RAW_UNLISTED)
        counter->unlisted.items[place.number].files++;
    if (place.fate != TTOPS_RAW_TAKEN) {
        counter->filtered++;
        return;
    }

    ttops_raw_count *counted = &counter->calls.items[place.number];
    counter->taken++;
    if (counted->count++ == 0 || strcmp(path, counted->first_file.data) < 0) {
        ttops_buf_clear(&counted->first_file);
        ttops_buf_add(&counted->first_file, path, strlen(path) + 1);
    }
}

/* Its text may have become known since its batch was read. */
static void count_unknown_file(ttops_raw_counter *counter, const char *path)
{
    static const ttops_json_visitor visitor = {.value = convert_carefully};
    bool is_read = read_quickly(&counter->file, path);
    ttops_span rest = is_read ? after_the_id(&counter->file) : (ttops_span){0};
    uint32_t known = ttops_intern_find(&counter->file_texts, rest.data, rest.size);
    ttops_error problem;

    if (known != TTOPS_NONE) {
        count_file(counter, counter->file_places.items[known], path);
    } else if (is_read && convert_quickly(counter, path)) {
        ttops_raw_place place = place_the_call(counter);
        remember(counter, rest, place);
        count_file(counter, place, path);
    } else if (ttops_json_read_file(path, &visitor, counter, &problem) == TTOPS_OK) {
        count_file(counter, place_the_call(counter), path);
    } else {
        note_problem(counter, problem.message);
    }
}

typedef struct {
    const ttops_raw_counter *counter;
    atomic_size_t next;
} pile;

/* Each thread writes only to the files of the batch that it took. */
static void recognise_files(void *ctx, bool is_caller)
{
    pile *files = ctx;
    const ttops_raw_counter *counter = files->counter;
    ttops_buf text = {0};

    for (size_t i = 0; (i = atomic_fetch_add(&files->next, 1)) < counter->batch.count;) {
        ttops_raw_waiting *file = &counter->batch.items[i];
        ttops_span rest = read_quickly(&text, file->path) ? after_the_id(&text) : (ttops_span){0};
        file->text = ttops_intern_find(&counter->file_texts, rest.data, rest.size);
    }
    ttops_buf_free(&text);
}

static void count_batch(ttops_raw_counter *counter)
{
    const size_t worthwhile = counter->batch.count / FILES_A_THREAD;
    const size_t processors = ttops_processors();

    ttops_share_work(recognise_files, &(pile){.counter = counter}, worthwhile < processors ? worthwhile : processors);
    for (size_t i = 0; i < counter->batch.count; i++) {
        const ttops_raw_waiting *file = &counter->batch.items[i];
        if (file->text == TTOPS_NONE)
            count_unknown_file(counter, file->path);
        else
            count_file(counter, counter->file_places.items[file->text], file->path);
    }
    counter->batch.count = 0;
    ttops_arena_reset(&counter->batch_paths);
}

void ttops_raw_counter_add(ttops_raw_counter *counter, const char *path)
{
    const size_t counted = counter->taken + counter->filtered + counter->unreadable;

    ttops_list_push(&counter->batch, (ttops_raw_waiting){ttops_arena_text(&counter->batch_paths, path), TTOPS_NONE});
    /* A file that is not recognised is read twice, so batches grow only as fast as texts can have become known. */
    if (counter->batch.count > counted || counter->batch.count == LARGEST_BATCH)
        count_batch(counter);
}

static int by_first_file(const void *left, const void *right)
{
    return strcmp(((const ttops_raw_count *)left)->first_file.data, ((const ttops_raw_count *)right)->first_file.data);
}

static int by_operation(const void *left, const void *right)
{
    return strcmp(((const ttops_raw_unlisted *)left)->operation, ((const ttops_raw_unlisted *)right)->operation);
}

static void forget_files(ttops_raw_counter *counter)
{
    ttops_intern_free(&counter->file_texts);
    ttops_list_free(&counter->file_places);
    ttops_list_free(&counter->batch);
    ttops_arena_free(&counter->batch_paths);
    ttops_buf_free(&counter->file);
    ttops_buf_free(&counter->call);
    ttops_arena_free(&counter->arena);
}

void ttops_raw_counter_finish(ttops_raw_counter *counter)
{
    count_batch(counter);
    forget_files(counter);
    ttops_list_sort(&counter->calls, by_first_file);
    ttops_list_sort(&counter->unlisted, by_operation);
}

ttops_status ttops_raw_counted_call(const ttops_raw_count *counted, ttops_arena *arena, ttops_raw_call *call,
                                    ttops_error *err)
{
    ttops_json parts;

    if (ttops_json_parse(arena, counted->first_file.data, ttops_span_of(counted->text), &parts, err) != TTOPS_OK)
        return err->status;
    *call = (ttops_raw_call){TTOPS_RAW_TAKEN, parts.items[0].text, parts.items[1], parts.items[2]};
    return TTOPS_OK;
}

void ttops_raw_counter_free(ttops_raw_counter *counter)
{
    forget_files(counter);
    for (size_t i = 0; i < counter->calls.count; i++)
        ttops_buf_free(&counter->calls.items[i].first_file);
    for (size_t i = 0; i < counter->problems.count; i++)
        free(counter->problems.items[i]);
    ttops_list_free(&counter->calls);
    ttops_list_free(&counter->problems);
    ttops_list_free(&counter->unlisted);
    ttops_intern_free(&counter->call_texts);
    ttops_intern_free(&counter->unlisted_names);
    *counter = (ttops_raw_counter){.filter = counter->filter};
}
