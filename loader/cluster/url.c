#include "loader/cluster/url.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/digest.h"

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
    ttops_digest digest;
    ttops_error ignored;

    if (!places[rank] || !*places[rank] || ttops_digest_of(dir->path, strlen(dir->path), &digest, &ignored) != TTOPS_OK)
        return false;
    ttops_hex name = ttops_digest_hex(&digest);
    return snprintf(link->parent, HOST_CAPACITY, "%s/ttops-%u", places[rank], geteuid()) < HOST_CAPACITY &&
           snprintf(link->path, HOST_CAPACITY, "%s/%.16s", link->parent, name.text) < HOST_CAPACITY &&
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

static ttops_status add_url(const char *host, ttops_buf *url, ttops_error *err)
{
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";

    ttops_buf_add_text(url, "postgresql://" TTOPS_CLUSTER_ROLE "@/postgres?host=");
    for (; *host; host++) {
        if (strchr(plain, *host))
            ttops_buf_add_char(url, *host);
        else
            ttops_buf_printf(url, "%%%02X", (unsigned char)*host);
    }
    /* For psql and other clients, which would take what is left unsaid from variables meant for another server. */
    ttops_buf_add_text(url,
                       "&port=" TTOPS_CLUSTER_PORT "&hostaddr=&options=&channel_binding=disable&gssencmode=disable");
    return ttops_buf_status(url, err);
}

ttops_status ttops_cluster_url(const ttops_cluster_dir *dir, ttops_buf *url, ttops_error *err)
{
    socket_link link;

    if (is_usable_host(dir->path))
        return add_url(dir->path, url, err);
    for (size_t rank = 0; rank < LINK_PLACES; rank++)
        if (name_link(dir, rank, &link) && make_link(dir, &link))
            return add_url(link.path, url, err);
    ttops_error_set(err, TTOPS_DATABASE, "'%s' cannot name a socket, and there is no private place for a link to it",
                    dir->path);
    ttops_error_hint(err, "set TMPDIR to a directory of your own with a short path, or shorten TTOPS_HOME");
    return err->status;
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
