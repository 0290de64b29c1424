/* What the fuzz targets share. Each looks for more than crashes: it requires what must hold of any input. */
#ifndef TTOPS_TESTS_FUZZ_FUZZ_H
#define TTOPS_TESTS_FUZZ_FUZZ_H

#include "base/arena.h"
#include "base/buf.h"
#include "base/text.h"

/* Defined by each target. */
void fuzz(ttops_span input);
/* libFuzzer's name for it. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

_Noreturn void fuzz_fail(const char *file, int line, const char *what);

#define require(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))
#define require_ok(call, err) ((call) == TTOPS_OK ? (void)0 : fuzz_fail(__FILE__, __LINE__, (err)->message))

/* Whether a reader took its input. If not, it must have called it bad input and said why. */
bool fuzz_accepted(ttops_status status, const ttops_error *err);
/* The path of a file in memory that holds `contents` until the next call. */
const char *fuzz_file(ttops_span contents);
/* Emptied after each input. */
ttops_arena *fuzz_arena(void);
/* The contents of a buffer, with a terminator, in that arena. The buffer is freed. */
ttops_span fuzz_take(ttops_buf *buf);
/* The input as a C string, in that arena. */
const char *fuzz_text(ttops_span input);
bool fuzz_same(ttops_span left, ttops_span right);

/* Has every message made, and drops it. */
extern const ttops_notices fuzz_notices;

#endif
