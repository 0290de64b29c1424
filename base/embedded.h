/* A text file that the build put into the program; see cmake/embed.cmake. */
#ifndef TTOPS_BASE_EMBEDDED_H
#define TTOPS_BASE_EMBEDDED_H

typedef struct {
    const char *name; /* without folder or extension */
    const char *text;
} ttops_embedded;

#endif
