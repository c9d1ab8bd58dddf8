/*
 * Reads and writes whole files in an open folder. Functions that can fail return 0 or an errno. Any
 * thread may call these.
 */
#ifndef DAEMON_STORAGE_FILES_H
#define DAEMON_STORAGE_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/uio.h>

/* Opens a folder, first making it and its parents durably if they are missing. */
int folder_open(int parent, const char *path, int *folder);

/*
 * Makes a new file from these parts. With `wait` it returns once the disk has them; otherwise it
 * only starts the writing.
 */
int file_write(int folder, const char *name, const struct iovec *parts, size_t count, bool wait);

/* Waits until the disk has a file. */
int file_sync(int folder, const char *name);

int file_rename(int folder, const char *from, const char *to);

/* It is no failure if there is no such file. */
int file_remove(int folder, const char *name);

/* The caller frees `*bytes`, which a NUL follows, even after a failure. A file longer than
 * `max_length` gives ENOMEM. */
int file_read(int folder, const char *name, size_t max_length, char **bytes, size_t *length);

#endif
