/* A file that replaces its predecessor whole or not at all. */
#ifndef TTOPS_BASE_IO_OUTPUT_H
#define TTOPS_BASE_IO_OUTPUT_H

#include "base/buf.h"

typedef struct ttops_output ttops_output;

/* A stream, a pipe and a device are written directly; a symbolic link is followed. A name that ends in .gz or .zst is
 * compressed accordingly. `path` must outlive the output. On failure *out is NULL. */
ttops_status ttops_output_open(const char *path, ttops_output **out, ttops_error *err);
/* Where the caller appends. Calling ttops_output_drain() now and then keeps it small. */
ttops_buf *ttops_output_buffer(ttops_output *output);
ttops_status ttops_output_drain(ttops_output *output, ttops_error *err);
/* Makes the contents durable and puts them in place. */
ttops_status ttops_output_commit(ttops_output *output, ttops_error *err);
/* Without a commit, whatever was at the path stays. Accepts NULL. */
void ttops_output_close(ttops_output *output);

/* All of the above for contents that are in memory. Fails if the buffer has. */
ttops_status ttops_output_save(const char *path, const ttops_buf *contents, ttops_error *err);

/* Whether `path` stands for a descriptor of this process, as "-", /dev/stderr and /dev/fd/3 do. What is behind one is
 * added to, and never replaced. */
bool ttops_output_is_stream(const char *path);
/* Whether that stream is standard output. */
bool ttops_output_is_standard(const char *path);
/* A descriptor of the folder in which an output to `path` would land; or -1, and errno says why. */
int ttops_open_folder_of(const char *path);

/* write(2) until all is written. On failure errno says why. */
TTOPS_MUST_CHECK bool ttops_write_all(int fd, const char *bytes, size_t size);

#endif
