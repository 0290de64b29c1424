#include "hal/tenstorrent/host/host.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/io/io.h"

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

ttops_tt_line ttops_tt_read_live(const ttops_tt_path *folder, const char *name)
{
    ttops_tt_line line = {0};
    ttops_buf file = {0};

    if (folder->text[0] == '\0')
        return (ttops_tt_line){.error = ENAMETOOLONG};
    if (ttops_read_file(ttops_tt_path_of(folder->text, "/%s", name).text, sizeof line.text, &file) || errno == EFBIG)
        (void)snprintf(line.text, sizeof line.text, "%s", ttops_buf_text(&file));
    else
        line.error = errno;
    ttops_buf_free(&file);

    line.text[strcspn(line.text, "\r\n")] = '\0';
    for (char *byte = line.text; *byte; byte++)
        if (*byte < ' ' || *byte > '~')
            *byte = '?';
    return line;
}

ttops_tt_line ttops_tt_read_cached(const ttops_tt_path *folder, const char *name)
{
    struct stat info;

    if (stat(ttops_tt_path_of(folder->text, "/%s", name).text, &info) == 0 && !S_ISREG(info.st_mode) &&
        !S_ISDIR(info.st_mode))
        return (ttops_tt_line){0};
    return ttops_tt_read_live(folder, name);
}

bool ttops_tt_parse_hex(const char *text, uint64_t *value)
{
    const char *digits = ttops_starts_with(text, "0x") ? text + 2 : text;

    if (!ttops_made_of(digits, TTOPS_HEX_DIGITS) || strlen(digits) > 16)
        return false;
    *value = strtoull(digits, NULL, 16);
    return true;
}

int ttops_tt_each_name(const ttops_tt_path *folder, void (*visit)(void *ctx, const char *name), void *ctx)
{
    DIR *listing = opendir(folder->text);

    if (!listing)
        return errno;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        if (entry->d_name[0] != '.')
            visit(ctx, entry->d_name);
    (void)closedir(listing);
    return 0;
}
