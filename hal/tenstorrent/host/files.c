#include "hal/tenstorrent/host/host.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"

ttops_tt_path ttops_tt_path_of(const char *base, const char *format, ...)
{
    ttops_tt_path path;
    va_list arguments;
    size_t size = (size_t)snprintf(path.text, sizeof path.text, "%s", base);

    va_start(arguments, format);
    if (size < sizeof path.text)
        size += (size_t)vsnprintf(path.text + size, sizeof path.text - size, format, arguments);
    va_end(arguments);
    if (size >= sizeof path.text)
        path.text[0] = '\0';
    return path;
}

static ttops_tt_line read_line(const ttops_tt_path *folder, const char *name, int flags)
{
    ttops_tt_line line = {0};

    if (folder->text[0] == '\0')
        return (ttops_tt_line){.error = ENAMETOOLONG};

    ttops_tt_path path = ttops_tt_path_of(folder->text, "/%s", name);
    int fd = open(path.text, O_RDONLY | O_CLOEXEC | O_NOCTTY | flags);
    if (fd < 0)
        return (ttops_tt_line){.error = errno};
    if (read(fd, line.text, sizeof line.text - 1) < 0)
        line = (ttops_tt_line){.error = errno};
    (void)close(fd);

    line.text[strcspn(line.text, "\r\n")] = '\0';
    for (char *byte = line.text; *byte; byte++)
        if (*byte < ' ' || *byte > '~')
            *byte = '?';
    return line;
}

ttops_tt_line ttops_tt_read_live(const ttops_tt_path *folder, const char *name)
{
    return read_line(folder, name, 0);
}

ttops_tt_line ttops_tt_read_cached(const ttops_tt_path *folder, const char *name)
{
    return read_line(folder, name, O_NONBLOCK);
}

bool ttops_tt_parse_hex(const char *text, uint64_t *value)
{
    const char *digits = ttops_starts_with(text, "0x") ? text + 2 : text;

    if (!ttops_made_of(digits, TTOPS_HEX_DIGITS) || strlen(digits) > 16)
        return false;
    *value = strtoull(digits, NULL, 16);
    return true;
}

int ttops_tt_each_name(const ttops_tt_path *folder, bool (*visit)(void *ctx, const char *name), void *ctx)
{
    DIR *listing = opendir(folder->text);

    if (!listing)
        return errno;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        if (entry->d_name[0] != '.' && !visit(ctx, entry->d_name))
            break;
    (void)closedir(listing);
    return 0;
}
