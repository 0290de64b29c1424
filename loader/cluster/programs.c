#include "loader/cluster/programs.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "loader/cluster/spawn.h"

enum { ANY_MAJOR = 0, OLDEST_MAJOR = 14, HIGHEST_MAJOR = 99 };

typedef struct {
    const ttops_cluster_dir *dir;
    long wanted;
    ttops_cluster_programs *found;
} program_search;

static bool has_program(const char *directory, const char *program)
{
    char path[PATH_MAX];

    return directory[0] == '/' && snprintf(path, sizeof path, "%s/%s", directory, program) < PATH_MAX &&
           access(path, X_OK) == 0;
}

/* The first line that a program prints. Asking as the cluster's owner also shows that the owner can run it. */
static bool ask(const program_search *search, const char *directory, const char *program, const char *option,
                char answer[PATH_MAX])
{
    if (!has_program(directory, program))
        return false;
    int output = memfd_create(program, MFD_CLOEXEC);
    if (output < 0)
        return false;

    ttops_cluster_command command = {directory, program, {option}, .output = output, .errors = -1};
    ttops_error ignored;
    ssize_t size = 0;

    if (ttops_cluster_run(search->dir, &command, &ignored) == TTOPS_OK)
        size = pread(output, answer, PATH_MAX - 1, 0);
    close(output);
    if (size <= 0)
        return false;
    answer[size] = '\0';
    *strchrnul(answer, '\n') = '\0';
    return true;
}

static bool try_directory(const program_search *search, const char *directory)
{
    char version[PATH_MAX]; /* "postgres (PostgreSQL) 15.4" */

    if (!has_program(directory, "initdb") || !ask(search, directory, "postgres", "--version", version))
        return false;
    long major = strtol(version + strcspn(version, "0123456789"), NULL, 10);
    if (search->wanted == ANY_MAJOR ? major < OLDEST_MAJOR : major != search->wanted)
        return false;
    search->found->major = major;
    return snprintf(search->found->directory, PATH_MAX, "%s", directory) < PATH_MAX;
}

static bool try_pg_config(const program_search *search, const char *directory)
{
    char named[PATH_MAX];

    return ask(search, directory, "pg_config", "--bindir", named) && try_directory(search, named);
}

static bool try_packages(const program_search *search)
{
    char directory[PATH_MAX];

    for (int major = HIGHEST_MAJOR; major >= OLDEST_MAJOR; major--)
        if (snprintf(directory, sizeof directory, "/usr/lib/postgresql/%d/bin", major) > 0 &&
            try_directory(search, directory))
            return true;
    return false;
}

static bool try_along_path(const program_search *search, bool (*attempt)(const program_search *, const char *directory))
{
    char directory[PATH_MAX];

    for (const char *rest = getenv("PATH"); rest && *rest; rest += strspn(rest, ":")) {
        int size = (int)strcspn(rest, ":");

        if (snprintf(directory, sizeof directory, "%.*s", size, rest) < PATH_MAX && attempt(search, directory))
            return true;
        rest += size;
    }
    return false;
}

static ttops_status read_data_version(const ttops_cluster_dir *dir, long *major, ttops_error *err)
{
    char text[16];

    ttops_cluster_dir_read(dir, TTOPS_CLUSTER_DATA "/PG_VERSION", text, sizeof text);
    *major = strtol(text, NULL, 10);
    if (*major > 0)
        return TTOPS_OK;
    ttops_error_set(err, TTOPS_DATABASE, "the private database in '%s' is damaged: %s/PG_VERSION names no version",
                    dir->path, TTOPS_CLUSTER_DATA);
    ttops_error_hint(err, "restore that directory, or move it away to begin with an empty database");
    return err->status;
}

ttops_status ttops_cluster_find_programs(const ttops_cluster_dir *dir, ttops_cluster_programs *found, ttops_error *err)
{
    program_search search = {.dir = dir, .wanted = ANY_MAJOR, .found = found};

    if (ttops_cluster_dir_has(dir, TTOPS_CLUSTER_DATA) && read_data_version(dir, &search.wanted, err) != TTOPS_OK)
        return err->status;
    if (try_packages(&search) || try_along_path(&search, try_directory) || try_along_path(&search, try_pg_config))
        return TTOPS_OK;

    if (search.wanted == ANY_MAJOR) {
        ttops_error_set(err, TTOPS_DATABASE,
                        "the private database needs a PostgreSQL server, %d or later, and user %u finds none to run",
                        OLDEST_MAJOR, dir->owner);
        ttops_error_hint(err, "install it (apt install postgresql), put its bin directory on PATH, or use --db URL");
    } else {
        ttops_error_set(err, TTOPS_DATABASE,
                        "the private database in '%s' was made by PostgreSQL %ld, and user %u finds none to run",
                        dir->path, search.wanted, dir->owner);
        ttops_error_hint(err, "install it (apt install postgresql-%ld), or put its bin directory on PATH",
                         search.wanted);
    }
    return err->status;
}
