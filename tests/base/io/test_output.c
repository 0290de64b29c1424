#include "base/io/io.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/values.h"

static char directory[32];

static void enter_empty_directory(void)
{
    (void)stpcpy(directory, "/tmp/ttops-test-XXXXXX");
    ck_assert(mkdtemp(directory) && chdir(directory) == 0);
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    return remove(path);
}

static void remove_directory(void)
{
    ck_assert(chdir("/") == 0 && nftw(directory, remove_entry, 4, FTW_DEPTH | FTW_PHYS) == 0);
}

static ttops_status try_to_save(const char *path, const char *text, ttops_error *err)
{
    ttops_buf contents = {0};

    ttops_buf_add_text(&contents, text);
    ttops_status status = ttops_output_save(path, &contents, err);
    ttops_buf_free(&contents);
    return status;
}

static void save(const char *path, const char *text)
{
    ttops_error err;

    assert_ok(try_to_save(path, text, &err), &err);
}

/* Reads a short file, and closes it. */
static const char *read_from(int fd)
{
    char bytes[64];
    ssize_t size = read(fd, bytes, sizeof bytes);

    ck_assert(size >= 0 && close(fd) == 0);
    return ttops_arena_copy(test_arena(), bytes, (size_t)size);
}

static const char *contents_of(const char *path)
{
    return read_from(open(path, O_RDONLY));
}

static struct stat info_of(const char *path)
{
    struct stat info;

    ck_assert_int_eq(lstat(path, &info), 0);
    return info;
}

/* Hidden ones included. */
static size_t count_files(void)
{
    glob_t found = {0};
    size_t count = glob("*", GLOB_PERIOD, NULL, &found) == 0 ? found.gl_pathc - 2 : 0;

    globfree(&found);
    return count;
}

enum { MORE_THAN_IS_BUFFERED = 1 << 20 };

static ttops_output *begin_large_file(const char *path)
{
    ttops_output *output = NULL;
    ttops_error err;

    assert_ok(ttops_output_open(path, &output, &err), &err);
    ttops_buf_add_repeated(ttops_output_buffer(output), 'x', MORE_THAN_IS_BUFFERED);
    assert_ok(ttops_output_drain(output, &err), &err);
    ck_assert_uint_eq(ttops_output_buffer(output)->size, 0);
    return output;
}

START_TEST(the_old_file_is_whole_until_the_commit_and_for_its_readers_after)
{
    ttops_error err;

    save("out", "old");
    int reader = open("out", O_RDONLY);
    ttops_output *output = begin_large_file("out");
    ttops_buf_add_char(ttops_output_buffer(output), '\n');
    ck_assert_str_eq(contents_of("out"), "old");

    assert_ok(ttops_output_commit(output, &err), &err);
    ttops_output_close(output);
    ck_assert_int_eq(info_of("out").st_size, MORE_THAN_IS_BUFFERED + 1);
    ck_assert_str_eq(read_from(reader), "old");
    ck_assert_uint_eq(count_files(), 1);
}
END_TEST

static const char *const compressed_names[] = {"out.gz", "out.zst"};

START_TEST(a_compressed_file_is_whole_or_absent_too)
{
    const char *name = compressed_names[_i];
    ttops_input *input = NULL;
    ttops_error err;
    char text[8] = "";
    size_t size = 0;

    save(name, "old");
    ttops_output_close(begin_large_file(name));
    ck_assert_uint_eq(count_files(), 1);

    ck_assert_str_ne(contents_of(name), "old");
    assert_ok(ttops_input_open(name, &input, &err), &err);
    assert_ok(ttops_input_read(input, text, sizeof text - 1, &size, &err), &err);
    ttops_input_close(input);
    ck_assert_str_eq(text, "old");
}
END_TEST

START_TEST(without_a_commit_nothing_changes)
{
    save("out", "old");
    ttops_output_close(begin_large_file("out"));
    ttops_output_close(begin_large_file("new"));
    ck_assert_str_eq(contents_of("out"), "old");
    ck_assert_uint_eq(count_files(), 1);
}
END_TEST

START_TEST(a_new_file_obeys_the_umask_and_a_replaced_one_keeps_its_mode)
{
    mode_t before = umask(027);

    save("out", "old");
    ck_assert_uint_eq(info_of("out").st_mode & 0777, 0640);
    ck_assert_int_eq(chmod("out", 0606), 0);
    save("out", "new");
    ck_assert_uint_eq(info_of("out").st_mode & 0777, 0606);
    (void)umask(before);
}
END_TEST

START_TEST(links_are_followed_whether_or_not_their_target_exists)
{
    ck_assert(mkdir("folder", 0700) == 0 && symlink("folder/second", "first") == 0 &&
              symlink("target", "folder/second") == 0);
    save("first", "made");
    ck_assert_str_eq(contents_of("folder/target"), "made");
    save("first", "replaced");
    ck_assert_str_eq(contents_of("folder/target"), "replaced");
    ck_assert(S_ISLNK(info_of("first").st_mode) && S_ISLNK(info_of("folder/second").st_mode));
}
END_TEST

START_TEST(a_pipe_is_written_and_not_replaced)
{
    ck_assert_int_eq(mkfifo("pipe", 0600), 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    save("pipe", "through");
    ck_assert_str_eq(read_from(reader), "through");
    ck_assert(S_ISFIFO(info_of("pipe").st_mode));
}
END_TEST

static const struct {
    const char *path, *message;
} unwritable[] = {
    {"absent/out", "cannot write 'absent/out': No such file or directory"},
    {".", "cannot write '.': Is a directory"},
    {"loop", "cannot write 'loop': Too many levels of symbolic links"},
};

START_TEST(failures_name_the_path_and_the_cause)
{
    ttops_error err;

    ck_assert_int_eq(symlink("loop", "loop"), 0);
    ck_assert_int_eq(try_to_save(unwritable[_i].path, "text", &err), TTOPS_IO);
    ck_assert_str_eq(err.message, unwritable[_i].message);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_empty_directory, remove_directory);
    tcase_add_test(tests, the_old_file_is_whole_until_the_commit_and_for_its_readers_after);
    add_table_test(tests, a_compressed_file_is_whole_or_absent_too, compressed_names);
    tcase_add_test(tests, without_a_commit_nothing_changes);
    tcase_add_test(tests, a_new_file_obeys_the_umask_and_a_replaced_one_keeps_its_mode);
    tcase_add_test(tests, links_are_followed_whether_or_not_their_target_exists);
    tcase_add_test(tests, a_pipe_is_written_and_not_replaced);
    add_table_test(tests, failures_name_the_path_and_the_cause, unwritable);
}
