/* Paths and folders. */
#ifndef TTOPS_BASE_IO_PATH_H
#define TTOPS_BASE_IO_PATH_H

#include "base/arena.h"
#include "base/buf.h"

/* "folder/name"; it is empty if the arena fails. */
const char *ttops_path_in(ttops_arena *arena, const char *folder, const char *name);
/* What follows "folder/" in `path`; all of it, if it does not begin so. */
const char *ttops_path_from(const char *folder, const char *path);
/* Whether both lead to one existing name. It does not go by inode, which changes when the file is replaced. */
bool ttops_is_same_file(const char *path, const char *other);

/* As `mkdir -p`. */
ttops_status ttops_make_folders(const char *path, ttops_error *err);
bool ttops_is_folder(const char *path);

#endif
