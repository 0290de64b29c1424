/* SHA-256. */
#ifndef TTOPS_BASE_DIGEST_H
#define TTOPS_BASE_DIGEST_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "base/error.h"

enum { TTOPS_DIGEST_SIZE = 32, TTOPS_DIGEST_DIGITS = 64 };

typedef struct {
    unsigned char bytes[TTOPS_DIGEST_SIZE];
} ttops_digest;

typedef struct {
    char text[TTOPS_DIGEST_DIGITS + 1];
} ttops_hex;

ttops_digest ttops_sha256(const void *bytes, size_t size);
ttops_hex ttops_digest_hex(const ttops_digest *digest);
/* Takes exactly 64 lowercase hex digits. */
TTOPS_MUST_CHECK bool ttops_digest_parse(const char *text, ttops_digest *digest);

/* The start of a hash or a commit, by which people know it. */
ttops_hex ttops_short_hash(const char *hash);

static inline bool ttops_digest_equal(const ttops_digest *left, const ttops_digest *right)
{
    return memcmp(left->bytes, right->bytes, TTOPS_DIGEST_SIZE) == 0;
}

#endif
