#include "loader/cluster/dir.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "loader/cluster/cluster.h"

enum { PASSWD_TEXT_SIZE = 4096, OPEN_DIRECTORY = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC };

static ttops_status suggest_another_home(ttops_error *err)
{
    ttops_error_hint(err, "set TTOPS_HOME to a directory of your own, or name a server with --db URL");
    return err->status;
}

static const char *absolute_path_in(const char *variable)
{
    const char *value = getenv(variable);

    return value && value[0] == '/' ? value : NULL;
}

static ttops_status add_default_home(ttops_buf *path, ttops_error *err)
{
    const char *data_home = absolute_path_in("XDG_DATA_HOME");
    const char *user_home = absolute_path_in("HOME");
    char text[PASSWD_TEXT_SIZE];
    struct passwd entry;
    struct passwd *user = NULL;

    if (data_home) {
        ttops_buf_printf(path, "%s/ttops", data_home);
    } else if (user_home) {
        ttops_buf_printf(path, "%s/.local/share/ttops", user_home);
    } else if (getpwuid_r(geteuid(), &entry, text, sizeof text, &user) == 0 && user) {
        ttops_buf_printf(path, "%s/.local/share/ttops", user->pw_dir);
    } else {
        ttops_error_set(err, TTOPS_DATABASE, "there is no home directory to keep the private database in");
        return suggest_another_home(err);
    }
    return ttops_buf_status(path, err);
}

ttops_status ttops_cluster_home(ttops_buf *path, ttops_error *err)
{
    const char *chosen = getenv("TTOPS_HOME");
    char current[PATH_MAX];

    if (!chosen || !*chosen)
        return add_default_home(path, err);
    if (chosen[0] != '/') {
        if (!getcwd(current, sizeof current))
            return ttops_fail_errno(err, TTOPS_DATABASE, "cannot resolve the relative TTOPS_HOME '%s'", chosen);
        ttops_buf_printf(path, "%s/", current);
    }
    ttops_buf_add_text(path, chosen);
    return ttops_buf_status(path, err);
}

static ttops_status locate(ttops_cluster_dir *dir, ttops_error *err)
{
    ttops_buf path = {0};
    ttops_status status = ttops_cluster_home(&path, err);

    ttops_buf_add_text(&path, "/private-db");
    if (status == TTOPS_OK)
        status = ttops_buf_status(&path, err);
    if (status == TTOPS_OK && path.size >= sizeof dir->path)
        status = ttops_fail(err, TTOPS_DATABASE, "TTOPS_HOME is longer than a path can be");
    if (status == TTOPS_OK)
        memcpy(dir->path, ttops_buf_text(&path), path.size + 1);
    ttops_buf_free(&path);
    return status;
}

static ttops_status fail_on(const char *action, const char *path, ttops_error *err)
{
    ttops_error_set_errno(err, TTOPS_DATABASE, "cannot %s '%s' for the private database", action, path);
    return suggest_another_home(err);
}

ttops_status ttops_cluster_dir_open(ttops_cluster_dir *dir, ttops_error *err)
{
    struct stat info;

    *dir = (ttops_cluster_dir){.fd = -1};
    if (locate(dir, err) != TTOPS_OK)
        return err->status;
    dir->fd = open(dir->path, OPEN_DIRECTORY);
    if (dir->fd < 0 && errno == ENOENT)
        return TTOPS_OK;
    if (dir->fd < 0 || fstat(dir->fd, &info) != 0)
        return fail_on("open", dir->path, err);
    if (geteuid() != 0 && geteuid() != info.st_uid) {
        ttops_error_set(err, TTOPS_DATABASE, "the private database in '%s' belongs to another user", dir->path);
        return suggest_another_home(err);
    }
    dir->owner = info.st_uid;
    dir->group = info.st_gid;
    return TTOPS_OK;
}

/* `path` is cut at each slash in turn, and left as it was. */
static ttops_status make_directories(char *path, ttops_error *err)
{
    for (char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        char cut = *end;

        *end = '\0';
        ttops_status status = mkdir(path, S_IRWXU) == 0 || errno == EEXIST ? TTOPS_OK : fail_on("create", path, err);
        *end = cut;
        if (status != TTOPS_OK)
            return status;
    }
    return TTOPS_OK;
}

static ttops_status give_away(ttops_cluster_dir *dir, ttops_error *err)
{
    static const char *const accounts[] = {"postgres", "nobody"};

    for (size_t i = 0; i < TTOPS_COUNT(accounts); i++) {
        char text[PASSWD_TEXT_SIZE];
        struct passwd entry;
        struct passwd *user = NULL;

        if (getpwnam_r(accounts[i], &entry, text, sizeof text, &user) != 0 || !user || user->pw_uid == 0)
            continue;
        if (fchown(dir->fd, user->pw_uid, user->pw_gid) != 0)
            return fail_on("change the owner of", dir->path, err);
        dir->owner = user->pw_uid;
        dir->group = user->pw_gid;
        return TTOPS_OK;
    }
    ttops_error_set(err, TTOPS_DATABASE, "PostgreSQL does not run as root, and there is no 'postgres' account");
    ttops_error_hint(err, "create one with 'useradd --system postgres', or run ttops as an ordinary user");
    return err->status;
}

ttops_status ttops_cluster_dir_make(ttops_cluster_dir *dir, ttops_error *err)
{
    if (ttops_cluster_dir_open(dir, err) != TTOPS_OK)
        return err->status;
    if (dir->fd < 0 && (make_directories(dir->path, err) != TTOPS_OK || ttops_cluster_dir_open(dir, err) != TTOPS_OK))
        return err->status;
    /* The server trusts whoever reaches its socket, so this mode is the access control. */
    if (fchmod(dir->fd, S_IRWXU) != 0)
        return fail_on("protect", dir->path, err);
    return dir->owner == 0 ? give_away(dir, err) : TTOPS_OK;
}

void ttops_cluster_dir_close(ttops_cluster_dir *dir)
{
    if (dir->fd >= 0)
        close(dir->fd);
    dir->fd = -1;
}

bool ttops_cluster_dir_has(const ttops_cluster_dir *dir, const char *name)
{
    struct stat info;

    return dir->fd >= 0 && fstatat(dir->fd, name, &info, AT_SYMLINK_NOFOLLOW) == 0;
}

void ttops_cluster_dir_read(const ttops_cluster_dir *dir, const char *name, char *text, size_t capacity)
{
    int fd = openat(dir->fd, name, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    ssize_t size = 0;

    if (fd >= 0) {
        size = read(fd, text, capacity - 1);
        close(fd);
    }
    text[size > 0 ? size : 0] = '\0';
}

/* Goes by descriptors and follows no link, because root may be clearing a tree that another account can change. */
static bool remove_tree(int parent, const char *name)
{
    if (unlinkat(parent, name, 0) == 0 || errno == ENOENT)
        return true;
    if (errno != EISDIR)
        return false;

    int fd = openat(parent, name, OPEN_DIRECTORY);
    if (fd < 0)
        return false;
    DIR *entries = fdopendir(fd);
    if (!entries) {
        close(fd);
        return false;
    }
    bool removed = true;
    for (const struct dirent *entry; removed && (entry = readdir(entries));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            removed = remove_tree(fd, entry->d_name);
    closedir(entries);
    return removed && unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

ttops_status ttops_cluster_dir_remove(const ttops_cluster_dir *dir, const char *name, ttops_error *err)
{
    if (!remove_tree(dir->fd, name))
        return ttops_fail_errno(err, TTOPS_DATABASE, "cannot remove '%s/%s'", dir->path, name);
    return TTOPS_OK;
}
