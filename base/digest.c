#include "base/digest.h"

#include <openssl/evp.h>
#include <pthread.h>
#include <string.h>

static const char hex_digits[] = "0123456789abcdef";

/* Looked up once: the implicit look-up in each call costs as much as hashing a configuration. */
static EVP_MD *sha256;

static void fetch_sha256(void)
{
    sha256 = EVP_MD_fetch(NULL, "SHA256", NULL);
}

ttops_digest ttops_sha256(const void *bytes, size_t size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    ttops_digest digest;

    if (pthread_once(&once, fetch_sha256) != 0 || !sha256 || !EVP_Digest(bytes, size, digest.bytes, NULL, sha256, NULL))
        ttops_give_up("OpenSSL cannot compute SHA-256");
    return digest;
}

ttops_hex ttops_short_hash(const char *hash)
{
    enum { DIGITS_SHOWN = 12 };
    ttops_hex start = {{0}};

    memcpy(start.text, hash, strnlen(hash, DIGITS_SHOWN));
    return start;
}

ttops_hex ttops_digest_hex(const ttops_digest *digest)
{
    ttops_hex hex = {{0}};

    for (size_t i = 0; i < TTOPS_DIGEST_SIZE; i++) {
        hex.text[2 * i] = hex_digits[digest->bytes[i] >> 4];
        hex.text[2 * i + 1] = hex_digits[digest->bytes[i] & 0xf];
    }
    return hex;
}

static unsigned digit_value(char digit)
{
    return (unsigned)(digit <= '9' ? digit - '0' : digit - 'a' + 10);
}

bool ttops_digest_parse(const char *text, ttops_digest *digest)
{
    if (strspn(text, hex_digits) != TTOPS_DIGEST_DIGITS || text[TTOPS_DIGEST_DIGITS] != '\0')
        return false;
    for (size_t i = 0; i < TTOPS_DIGEST_SIZE; i++)
        digest->bytes[i] = (unsigned char)(digit_value(text[2 * i]) << 4 | digit_value(text[2 * i + 1]));
    return true;
}
