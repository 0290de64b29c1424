#include "base/io/io.h"

#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/io/compression.h"
#include "tests/support/values.h"

static void become_standard_input(int fd)
{
    ck_assert(dup2(fd, STDIN_FILENO) == STDIN_FILENO && (fd == STDIN_FILENO || close(fd) == 0));
}

static void give_file(ttops_span bytes)
{
    int fd = memfd_create("input", 0);

    ck_assert(fd >= 0 && ttops_write_all(fd, bytes.data, bytes.size) && lseek(fd, 0, SEEK_SET) == 0);
    become_standard_input(fd);
}

/* Each read gets one byte, as it may from a slow pipe. */
static void give_trickle(ttops_span bytes)
{
    int ends[2];

    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
    if (fork() == 0) {
        for (size_t i = 0; i < bytes.size && write(ends[1], bytes.data + i, 1) == 1;)
            i++;
        _exit(0);
    }
    ck_assert_int_eq(close(ends[1]), 0);
    become_standard_input(ends[0]);
}

typedef struct {
    ttops_status status;
    const char *text; /* or the message */
    uint64_t position;
} outcome;

static outcome read_all(size_t piece)
{
    ttops_input *input = NULL;
    ttops_buf text = {0};
    ttops_error err;
    outcome result = {ttops_input_open("-", &input, &err)};

    for (size_t size = piece; result.status == TTOPS_OK && size > 0; text.size += size) {
        result.status = ttops_input_read(input, ttops_buf_reserve(&text, piece), piece, &size, &err);
        result.position = ttops_input_position(input);
    }
    ttops_input_close(input);
    result.text = taken(&text);
    if (result.status != TTOPS_OK)
        result.text = ttops_arena_text(test_arena(), err.message);
    return result;
}

static ttops_span kept(ttops_buf *buf)
{
    ttops_span bytes = {ttops_arena_copy(test_arena(), ttops_buf_text(buf), buf->size), buf->size};

    ttops_buf_free(buf);
    return bytes;
}

static ttops_span repeated(ttops_span unit, size_t times)
{
    ttops_buf bytes = {0};

    while (times-- > 0)
        ttops_buf_add(&bytes, unit.data, unit.size);
    return kept(&bytes);
}

static ttops_span compressed(ttops_span bytes, ttops_compression compression)
{
    if (compression == TTOPS_UNCOMPRESSED)
        return bytes;

    ttops_compressor *compressor = ttops_compressor_new(compression);
    ttops_buf out = {0};
    ttops_compress(compressor, bytes, true, &out);
    ttops_compressor_free(compressor);
    return kept(&out);
}

#define BYTES(literal) (literal), sizeof(literal) - 1

static const char line[] = "[1, é€😀]\n";
static const ttops_span encoded_lines[] = {
    {BYTES("[1, é€😀]\n")},
    {BYTES("[\0001\0,\0 \0\xe9\0\xac\x20\x3d\xd8\0\xde]\0\n\0")},
    {BYTES("\0[\0001\0,\0 \0\xe9\x20\xac\xd8\x3d\xde\0\0]\0\n")},
};

static const char *const marks[] = {"", "\xff\xfe", "\xfe\xff"};

/* A compressed stream for the mark, and then `streams` for the lines. */
static ttops_span file_of(int encoding, size_t lines, size_t streams, ttops_compression compression)
{
    ttops_span mark = compressed(ttops_span_of(marks[encoding]), compression);
    ttops_span rest = repeated(compressed(repeated(encoded_lines[encoding], lines / streams), compression), streams);
    ttops_buf bytes = {0};

    ttops_buf_add(&bytes, mark.data, mark.size);
    ttops_buf_add(&bytes, rest.data, rest.size);
    return kept(&bytes);
}

static void assert_reads_as_lines(size_t piece, size_t lines, size_t file_size)
{
    outcome result = read_all(piece);

    ck_assert_msg(result.status == TTOPS_OK, "%s", result.text);
    ck_assert(strcmp(result.text, repeated(ttops_span_of(line), lines).data) == 0);
    ck_assert_uint_eq(result.position, file_size);
}

START_TEST(the_text_does_not_depend_on_the_pieces_it_comes_or_is_taken_in)
{
    enum { FEW = 60, MANY = TTOPS_INPUT_PIECE / 2 };

    for (ttops_compression compression = TTOPS_UNCOMPRESSED; compression <= TTOPS_ZSTD; compression++) {
        ttops_span small = file_of(_i, FEW, FEW / 2, compression);
        ttops_span large = file_of(_i, MANY, 1, compression);

        give_trickle(small);
        assert_reads_as_lines(TTOPS_INPUT_PIECE, FEW, small.size);
        give_file(small);
        assert_reads_as_lines(1, FEW, small.size);
        give_file(large);
        assert_reads_as_lines(TTOPS_INPUT_PIECE - 1, MANY, large.size);
    }
}
END_TEST

START_TEST(compressed_data_cut_at_any_byte_is_named)
{
    ttops_span whole = compressed(repeated(encoded_lines[0], 100), (ttops_compression)_i);

    for (size_t size = 4; size < whole.size; size++) {
        give_file((ttops_span){whole.data, size});
        outcome result = read_all(4096);
        assert_contains(result.text, _i == TTOPS_GZIP ? "the gzip data is cut off" : "the zstd data is cut off");
    }
}
END_TEST

START_TEST(no_changed_byte_of_compressed_data_changes_the_text_unnoticed)
{
    ttops_span text = repeated(encoded_lines[0], 10);
    ttops_span whole = compressed(text, (ttops_compression)_i);

    ck_assert_ptr_nonnull(whole.data);
    for (size_t i = 4; i < whole.size; i++) {
        char *changed = ttops_arena_copy(test_arena(), whole.data, whole.size);
        changed[i] ^= 0x10;
        give_file((ttops_span){changed, whole.size});

        outcome result = read_all(4096);
        ck_assert_msg(result.status == TTOPS_INPUT || strcmp(result.text, text.data) == 0, "byte %zu", i);
    }
}
END_TEST

static const struct {
    ttops_span bytes;
    const char *text;
} short_files[] = {
    {{BYTES("")}, ""},
    {{BYTES("\xef\xbb\xbf")}, ""},
    {{BYTES("\xff\xfe")}, ""},
    {{BYTES("\xef\xbb")}, "\xef\xbb"},
    {{BYTES("\x1f")}, "\x1f"},
    {{BYTES("1\0")}, "<stdin>: the file has NUL bytes, as UTF-16 without a byte order mark has"},
    {{BYTES("\xfe\xff\x4e\0")}, "一"},
    {{BYTES("\xff\xfe\xff\xdb\xff\xdf")}, "\xf4\x8f\xbf\xbf"},
    {{BYTES("<<: *usual")}, "<<: *usual"},
    {{BYTES("\xff\xfe\n\0a\0\0\xdc"
            "a\0")},
     "<stdin>:2:2: cannot read this as UTF-16: this is a lone surrogate"},
    {{BYTES("\xff\xfe\0\xd8\0\xd8\0\xdc")}, "<stdin>:1:1: cannot read this as UTF-16: this is a lone surrogate"},
    {{BYTES("\xfe\xff\0a\xd8\x3d")}, "<stdin>:1:2: cannot read this as UTF-16: this is a lone surrogate"},
    {{BYTES("\xff\xfe"
            "a\0b\0c")},
     "<stdin>:1:3: cannot read this as UTF-16: it has an odd number of bytes"},
};

START_TEST(short_files_are_told_apart)
{
    give_file(short_files[_i].bytes);
    ck_assert_str_eq(read_all(16).text, short_files[_i].text);
}
END_TEST

START_TEST(a_word_where_tar_has_its_magic_makes_no_archive)
{
    ttops_buf text = {0};

    ttops_buf_printf(&text, "%256smustard", "");
    const char *file = taken(&text);
    give_file(ttops_span_of(file));
    ck_assert_str_eq(read_all(4096).text, file);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, the_text_does_not_depend_on_the_pieces_it_comes_or_is_taken_in, encoded_lines);
    tcase_add_loop_test(tests, compressed_data_cut_at_any_byte_is_named, TTOPS_GZIP, TTOPS_ZSTD + 1);
    tcase_add_loop_test(tests, no_changed_byte_of_compressed_data_changes_the_text_unnoticed, TTOPS_GZIP,
                        TTOPS_ZSTD + 1);
    add_table_test(tests, short_files_are_told_apart, short_files);
    tcase_add_test(tests, a_word_where_tar_has_its_magic_makes_no_archive);
}
