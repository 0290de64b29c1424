/* The cluster's directory, and the URL that leads a client to the socket in it. */
#include "loader/cluster/internal.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/digest.h"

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
    return TTOPS_OK;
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
    return TTOPS_OK;
}

static ttops_status locate(ttops_cluster_dir *dir, ttops_error *err)
{
    ttops_buf home = {0};
    ttops_status status = ttops_cluster_home(&home, err);

    if (status == TTOPS_OK && snprintf(dir->path, PATH_MAX, "%s/private-db", ttops_buf_text(&home)) >= PATH_MAX)
        status = ttops_fail(err, TTOPS_DATABASE, "TTOPS_HOME is longer than a path can be");
    ttops_buf_free(&home);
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
    DIR *entries = ttops_allocated(fdopendir(fd));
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

/* libpq cannot use a socket whose path is too long or holds a comma. The URL then goes through a symbolic link in
 * ttops-UID, a 0700 directory in XDG_RUNTIME_DIR, TMPDIR or /tmp. The server knows nothing of the link, so one that
 * was cleaned away is simply made again. */

enum {
    /* For the socket's directory and a terminator. */
    HOST_CAPACITY = sizeof((struct sockaddr_un){0}).sun_path - sizeof TTOPS_CLUSTER_SOCKET,
    LINK_PLACES = 3,
};

typedef struct {
    char parent[HOST_CAPACITY];
    char path[HOST_CAPACITY];
} socket_link;

static bool is_usable_host(const char *path)
{
    return path[0] == '/' && strlen(path) < HOST_CAPACITY && !strchr(path, ',');
}

/* Names the link in the place of that rank, and says whether libpq could use it. */
static bool name_link(const ttops_cluster_dir *dir, size_t rank, socket_link *link)
{
    const char *places[LINK_PLACES] = {getenv("XDG_RUNTIME_DIR"), getenv("TMPDIR"), "/tmp"};
    ttops_digest digest = ttops_sha256(dir->path, strlen(dir->path));

    return places[rank] && *places[rank] &&
           snprintf(link->parent, HOST_CAPACITY, "%s/ttops-%u", places[rank], geteuid()) < HOST_CAPACITY &&
           snprintf(link->path, HOST_CAPACITY, "%s/%.16s", link->parent, ttops_digest_hex(&digest).text) <
               HOST_CAPACITY &&
           is_usable_host(link->path);
}

/* In a shared place, somebody else may have taken the name first. */
static bool is_private(const char *directory)
{
    struct stat info;

    return lstat(directory, &info) == 0 && S_ISDIR(info.st_mode) && info.st_uid == geteuid() &&
           (info.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

/* The name is a digest of the target, so a link that exists is the right one. */
static bool make_link(const ttops_cluster_dir *dir, const socket_link *link)
{
    return (mkdir(link->parent, S_IRWXU) == 0 || errno == EEXIST) && is_private(link->parent) &&
           (symlink(dir->path, link->path) == 0 || errno == EEXIST);
}

static const char *usable_host(const ttops_cluster_dir *dir, socket_link *link)
{
    if (is_usable_host(dir->path))
        return dir->path;
    for (size_t rank = 0; rank < LINK_PLACES; rank++)
        if (name_link(dir, rank, link) && make_link(dir, link))
            return link->path;
    return NULL;
}

ttops_status ttops_cluster_url(const ttops_cluster_dir *dir, ttops_buf *url, ttops_error *err)
{
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
    socket_link link;
    const char *host = usable_host(dir, &link);

    if (!host) {
        ttops_error_set(err, TTOPS_DATABASE,
                        "'%s' cannot name a socket, and there is no private place for a link to it", dir->path);
        ttops_error_hint(err, "set TMPDIR to a directory of your own with a short path, or shorten TTOPS_HOME");
        return err->status;
    }
    ttops_buf_add_text(url, "postgresql://" TTOPS_CLUSTER_ROLE "@/postgres?host=");
    for (; *host; host++)
        ttops_buf_printf(url, strchr(plain, *host) ? "%c" : "%%%02X", (unsigned char)*host);
    /* For psql and other clients, which would take what is left unsaid from variables meant for another server. */
    ttops_buf_add_text(url,
                       "&port=" TTOPS_CLUSTER_PORT "&hostaddr=&options=&channel_binding=disable&gssencmode=disable");
    return TTOPS_OK;
}

void ttops_cluster_url_retire(const ttops_cluster_dir *dir)
{
    socket_link link;

    if (is_usable_host(dir->path))
        return;
    for (size_t rank = 0; rank < LINK_PLACES; rank++)
        if (name_link(dir, rank, &link) && is_private(link.parent))
            unlink(link.path);
}
