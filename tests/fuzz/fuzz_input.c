/* Decoding: the text does not depend on the sizes of the reads, nor on whether the file was compressed. */
#include "base/io/layer.h"
#include "tests/fuzz/fuzz.h"

enum { LONGEST_TEXT = 1 << 16 }; /* a few compressed bytes can stand for far more */

/* False if the file is refused. */
static bool decode(ttops_span file, size_t piece, ttops_span *text)
{
    ttops_input *input = NULL;
    ttops_buf read = {0};
    ttops_error err;
    ttops_status status = ttops_input_open(fuzz_file(file), &input, &err);

    for (size_t size = piece; status == TTOPS_OK && size > 0 && read.size < LONGEST_TEXT;) {
        status = ttops_input_read(input, ttops_buf_reserve(&read, piece), piece, &size, &err);
        read.size += status == TTOPS_OK ? size : 0;
        require(ttops_input_position(input) <= file.size);
        require(status != TTOPS_OK || size > 0 || ttops_input_position(input) == file.size);
    }
    ttops_input_close(input);
    *text = fuzz_take(&read);
    return fuzz_accepted(status, &err);
}

static ttops_span compressed(ttops_span bytes, ttops_compression compression)
{
    ttops_compressor *compressor = ttops_compressor_new(compression);
    ttops_buf out = {0};

    ttops_compress(compressor, bytes, true, &out);
    ttops_compressor_free(compressor);
    return fuzz_take(&out);
}

void fuzz(ttops_span input)
{
    ttops_span text;
    ttops_span again;
    bool taken = decode(input, 4096, &text);

    if (text.size >= LONGEST_TEXT)
        return;

    bool taken_again = decode(input, 1 + input.size % 7, &again);
    if (again.size >= LONGEST_TEXT) /* damage can hide the text before it from a large read */
        return;
    require(taken_again == taken && (!taken || fuzz_same(text, again)));

    if (ttops_sniff_compression(input) != TTOPS_UNCOMPRESSED)
        return;
    taken_again = decode(compressed(input, input.size % 2 ? TTOPS_GZIP : TTOPS_ZSTD), 4096, &again);
    require(taken_again == taken && (!taken || fuzz_same(text, again)));
}
