#include "loader/refusal.h"

#include "base/text.h"

/* libpq puts this between the severity and the rest of what a server said. */
static const char after_severity[] = ":  ";

static const char *const passing_signs[] = {
    /* libpq, which speaks English since ttops leaves LC_MESSAGES alone */
    "Is the server running",
    "timeout expired",
    "server closed the connection unexpectedly",
    "could not send ",
    "could not receive ",
    "SSL SYSCALL error",
    "SSL connection has been closed unexpectedly",
    "unexpected eof while reading",
    "Temporary failure in name resolution",

    /* PgBouncer and Neon's proxy, whose SQLSTATEs do not tell these from lasting faults */
    "no more connections allowed",
    "client_login_timeout",
    "query_wait_timeout",
    "server login has been failing",
    "pgbouncer cannot connect to server",
    "Couldn't connect to compute node",
};

static bool is_passing_sqlstate(const char *code)
{
    return ttops_starts_with(code, "53") || /* short of resources, such as connections */
           ttops_starts_with(code, "57") || /* starting, recovering or stopping */
           ttops_starts_with(code, "0800"); /* a failed connection further on */
}

/* The message has a paragraph for each address. An earlier one may be a mere "localhost" that has no IPv6. */
static const char *last_try(const char *message)
{
    const char *next = NULL;

    while ((next = strstr(message, "\nconnection to server ")) != NULL)
        message = next + 1;
    return message;
}

ttops_refusal ttops_refusal_of(const char *message)
{
    const char *cause = last_try(message);

    /* Recognised by its words where possible, since a server may count failed logins. */
    if (strstr(cause, "authentication failed"))
        return TTOPS_REFUSAL_LASTING;
    for (size_t i = 0; i < TTOPS_COUNT(passing_signs); i++)
        if (strstr(cause, passing_signs[i]))
            return TTOPS_REFUSAL_PASSING;

    const char *said = strstr(cause, after_severity);
    if (!said)
        return TTOPS_REFUSAL_LASTING;
    return is_passing_sqlstate(said + strlen(after_severity)) ? TTOPS_REFUSAL_PASSING : TTOPS_REFUSAL_UNCLEAR;
}
