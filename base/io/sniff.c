/* Tells what a file is from its first bytes. */
#include <strings.h>

#include "base/io/layer.h"

/* Bytes at an offset, in which ? stands for any. */
typedef struct {
    size_t offset;
    const char *pattern;
    size_t size;
} magic;

#define AT(offset, pattern) (offset), (pattern), sizeof(pattern) - 1

typedef struct {
    const char *what, *hint;
} foreign_kind;

static const foreign_kind zip = {"is a zip archive", "unpack it with unzip; if it is a spreadsheet, save it as CSV"};
static const foreign_kind tar = {"is a tar archive", "unpack it with 'tar -xf', and name the files that were in it"};
static const foreign_kind xz = {"is compressed with xz", "unpack it with 'xz -d'; gzip and zstd need no unpacking"};
static const foreign_kind bzip2 = {"is compressed with bzip2",
                                   "unpack it with 'bzip2 -d'; gzip and zstd need no unpacking"};
static const foreign_kind twice_compressed = {"is compressed twice", "unpack it once, with 'gzip -d' or 'zstd -d'"};
static const foreign_kind utf32 = {"is UTF-32", "convert it, for example with: iconv -f UTF-32 -t UTF-8"};
static const foreign_kind unmarked = {"has NUL bytes, as UTF-16 without a byte order mark has",
                                      "convert it, for example with: iconv -f UTF-16LE -t UTF-8"};
static const foreign_kind zeros = {"has NUL bytes where its text should be",
                                   "a crash or an unfinished download leaves such a file; produce it again"};
static const foreign_kind lfs_pointer = {"is a Git LFS pointer, not the data that it stands for",
                                         "fetch the data with 'git lfs pull'; in GitHub Actions, check out with "
                                         "'lfs: true'"};
static const foreign_kind html = {"is an HTML page",
                                  "a download may have saved an error or sign-in page; fetch the raw file, with "
                                  "'curl --fail --location'"};
static const foreign_kind xml = {"is an XML document",
                                 "a download may have saved the server's error; read the file to see which"};

static const struct {
    magic magic;
    const foreign_kind *kind;
} foreign_bytes[] = {
    {{AT(0, "PK\3\4")}, &zip},           {{AT(0, "PK\5\6")}, &zip},           {{AT(257, "ustar\0")}, &tar},
    {{AT(257, "ustar  \0")}, &tar},      {{AT(0, "\3757zXZ\0")}, &xz},        {{AT(0, "BZh?1AY&SY")}, &bzip2},
    {{AT(0, "\0\0\0\0")}, &zeros},       {{AT(0, "\xff\xfe\0\0")}, &utf32},   {{AT(0, "\0\0\xfe\xff")}, &utf32},
    {{AT(0, "?\0\0\0?\0\0\0")}, &utf32}, {{AT(0, "\0\0\0?\0\0\0?")}, &utf32}, {{AT(0, "?\0")}, &unmarked},
    {{AT(0, "\0?")}, &unmarked},
};

/* In any case, and after any space. */
static const struct {
    const char *opening;
    const foreign_kind *kind;
} foreign_texts[] = {
    {"version https://git-lfs.github.com/spec/", &lfs_pointer},
    {"<!doctype html", &html},
    {"<html", &html},
    {"<head", &html},
    {"<body", &html},
    {"<title", &html},
    {"<h1", &html},
    {"<!--", &html},
    {"<?xml", &xml},
    {"<error", &xml},
};

static bool has_magic(ttops_span head, magic wanted)
{
    if (head.size < wanted.offset + wanted.size)
        return false;
    for (size_t i = 0; i < wanted.size; i++)
        if (wanted.pattern[i] != '?' && wanted.pattern[i] != head.data[wanted.offset + i])
            return false;
    return true;
}

ttops_compression ttops_sniff_compression(ttops_span head)
{
    static const magic gzip = {AT(0, "\x1f\x8b")};
    static const magic zstd = {AT(0, "\x28\xb5\x2f\xfd")};
    static const magic zstd_skippable = {AT(0, "?\x2a\x4d\x18")}; /* pzstd starts with one */

    if (has_magic(head, gzip))
        return TTOPS_GZIP;
    return has_magic(head, zstd) || has_magic(head, zstd_skippable) ? TTOPS_ZSTD : TTOPS_UNCOMPRESSED;
}

bool ttops_has_utf16_mark(ttops_span head)
{
    return has_magic(head, (magic){AT(0, "\xff\xfe")}) || has_magic(head, (magic){AT(0, "\xfe\xff")});
}

static ttops_status refuse(const char *name, const foreign_kind *kind, ttops_error *err)
{
    ttops_error_set(err, TTOPS_INPUT, "%s: the file %s", name, kind->what);
    ttops_error_hint(err, "%s", kind->hint);
    return TTOPS_INPUT;
}

ttops_status ttops_refuse_foreign_bytes(const char *name, ttops_span head, ttops_error *err)
{
    if (ttops_sniff_compression(head) != TTOPS_UNCOMPRESSED)
        return refuse(name, &twice_compressed, err);
    for (size_t i = 0; i < TTOPS_COUNT(foreign_bytes); i++)
        if (has_magic(head, foreign_bytes[i].magic))
            return refuse(name, foreign_bytes[i].kind, err);
    return TTOPS_OK;
}

ttops_status ttops_refuse_foreign_text(const char *name, ttops_span head, ttops_error *err)
{
    ttops_span text = ttops_span_trim(head);

    for (size_t i = 0; i < TTOPS_COUNT(foreign_texts); i++) {
        size_t size = strlen(foreign_texts[i].opening);
        if (text.size >= size && strncasecmp(text.data, foreign_texts[i].opening, size) == 0)
            return refuse(name, foreign_texts[i].kind, err);
    }
    return TTOPS_OK;
}
