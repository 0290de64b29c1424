/* Traces, V1 too: what is taken can be exported, the export verifies, and exporting that gives the same bytes. */
#include <sys/mman.h>
#include <unistd.h>

#include "tests/fuzz/fuzz.h"
#include "tracer/compare/compare.h"
#include "tracer/corpus/corpus.h"

static bool read_trace(ttops_span text, ttops_corpus *corpus, ttops_error *err)
{
    const ttops_read_options options = {.notices = &fuzz_notices};

    return fuzz_accepted(ttops_corpus_add_file(corpus, fuzz_file(text), &options, NULL, err), err) &&
           fuzz_accepted(ttops_corpus_finish(corpus, err), err);
}

static void require_only_spelling(void *ctx, const ttops_difference *difference)
{
    if (difference->kind != TTOPS_DIFFERENCE_SPELLING)
        fuzz_fail(__FILE__, __LINE__, difference->what);
}

/* Through standard output, since a file that is named would be synced to disk. */
static ttops_span exported(const ttops_corpus *corpus)
{
    int file = memfd_create("export", MFD_CLOEXEC);
    int standard_output = dup(STDOUT_FILENO);
    ttops_error err;

    require(file >= 0 && standard_output >= 0 && dup2(file, STDOUT_FILENO) >= 0);
    require_ok(ttops_corpus_write(corpus, "-", NULL, &fuzz_notices, &err), &err);
    require(dup2(standard_output, STDOUT_FILENO) >= 0 && close(standard_output) == 0);

    off_t size = lseek(file, 0, SEEK_END);
    char *text = size > 0 ? ttops_arena_alloc(fuzz_arena(), (size_t)size) : NULL;
    require(text && pread(file, text, (size_t)size, 0) == size && close(file) == 0);
    return (ttops_span){text, (size_t)size};
}

static void check_export(const ttops_corpus *original)
{
    ttops_span text = exported(original);
    ttops_corpus copy = {0};
    ttops_error err;

    if (!read_trace(text, &copy, &err))
        fuzz_fail(__FILE__, __LINE__, err.message);
    require_ok(ttops_compare(original, &(ttops_entry_source){ttops_corpus_each, &copy}, false,
                             &(ttops_difference_sink){require_only_spelling}, &err),
               &err);
    require(fuzz_same(exported(&copy), text));
    ttops_corpus_free(&copy);
}

void fuzz(ttops_span input)
{
    ttops_corpus corpus = {0};
    ttops_error err;

    if (read_trace(input, &corpus, &err))
        check_export(&corpus);
    ttops_corpus_free(&corpus);
}
