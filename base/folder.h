/* Paths, making folders, and taking turns in one. */
#ifndef TTOPS_BASE_FOLDER_H
#define TTOPS_BASE_FOLDER_H

#include "base/arena.h"
#include "base/buf.h"

/* "folder/name"; it is empty if the arena fails. */
const char *ttops_path_in(ttops_arena *arena, const char *folder, const char *name);
/* What follows "folder/" in `path`; all of it, if it does not begin so. */
const char *ttops_path_from(const char *folder, const char *path);

/* As `mkdir -p`. */
ttops_status ttops_make_folders(const char *path, ttops_error *err);
bool ttops_is_folder(const char *path);
/* Saves compact JSON, indented, as a file in `folder`. Frees the buffer. */
ttops_status ttops_save_json(const char *folder, const char *name, ttops_buf *json, ttops_error *err);

/* Start from {0}. */
typedef struct {
    bool is_open;
    int fd;
} ttops_lock;

/* Orders the processes that read a file, change it and replace it. The lock is on its folder, since the file itself is
 * replaced and may not exist yet; it leaves nothing behind, and ends with the process. A wait gets a note, and fails
 * after ten minutes. Release the lock whatever the outcome. */
ttops_status ttops_lock_file(const char *path, const ttops_notices *notices, ttops_lock *lock, ttops_error *err);
void ttops_lock_release(ttops_lock *lock);

#endif
