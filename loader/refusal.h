/* Whether a failure to connect may pass. libpq tells of one only in prose, so these read its message. */
#ifndef TTOPS_LOADER_REFUSAL_H
#define TTOPS_LOADER_REFUSAL_H

typedef enum {
    TTOPS_REFUSAL_LASTING,
    TTOPS_REFUSAL_PASSING,
    TTOPS_REFUSAL_UNCLEAR, /* the server's own words, in any language; its SQLSTATE would tell */
} ttops_refusal;

/* Knows a SQLSTATE if the message was made with PQERRORS_SQLSTATE. */
ttops_refusal ttops_refusal_of(const char *message);

#endif
