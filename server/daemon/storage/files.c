/* Wraps the system calls that read, write, sync, rename and remove files in a folder. */
#include "storage/files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Other users of the machine may not read levels or live matches. */
enum { FOLDER_MODE = 0750, FILE_MODE = 0640 };

static int open_existing_folder(int parent, const char *path, int *folder)
{
    *folder = openat(parent, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return *folder < 0 ? errno : 0;
}

int folder_open(int parent, const char *path, int *folder)
{
    int error = open_existing_folder(parent, path, folder);
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    if (error != ENOENT) {
        return error;
    }
    int container = -1;
    error = folder_open(parent, dirname(copy), &container);
    if (error) {
        return error;
    }
    if ((mkdirat(parent, path, FOLDER_MODE) != 0 && errno != EEXIST) || fsync(container) != 0) {
        error = errno;
    }
    close(container);
    return error ? error : open_existing_folder(parent, path, folder);
}

static int write_part(int file, const struct iovec *part)
{
    for (size_t done = 0; done < part->iov_len;) {
        ssize_t written = write(file, (const char *)part->iov_base + done, part->iov_len - done);
        if (written < 0) {
            return errno;
        }
        done += (size_t)written;
    }
    return 0;
}

int file_write(int folder, const char *name, const struct iovec *parts, size_t count, bool wait)
{
    unlinkat(folder, name, 0);
    int file = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE);
    if (file < 0) {
        return errno;
    }
    int error = 0;
    for (size_t i = 0; i < count && !error; i++) {
        error = write_part(file, &parts[i]);
    }
    if (!wait) {
        sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE); /* only a hint */
    } else if (!error && fsync(file) != 0) {
        error = errno;
    }
    return close(file) != 0 && !error ? errno : error;
}

int file_sync(int folder, const char *name)
{
    int file = openat(folder, name, O_WRONLY | O_CLOEXEC);
    if (file < 0) {
        return errno;
    }
    int error = fsync(file) == 0 ? 0 : errno;
    close(file);
    return error;
}

int file_rename(int folder, const char *from, const char *to)
{
    return renameat(folder, from, folder, to) == 0 ? 0 : errno;
}

int file_remove(int folder, const char *name)
{
    return unlinkat(folder, name, 0) == 0 || errno == ENOENT ? 0 : errno;
}

static int read_open_file(int file, size_t max_length, char **bytes, size_t *length)
{
    struct stat status;
    if (fstat(file, &status) != 0) {
        return errno;
    }
    size_t size = (size_t)status.st_size;
    *bytes = size <= max_length ? malloc(size + 1) : NULL;
    if (!*bytes) {
        return ENOMEM;
    }
    ssize_t got = 1;
    while (*length < size && (got = read(file, *bytes + *length, size - *length)) > 0) {
        *length += (size_t)got;
    }
    (*bytes)[*length] = '\0';
    return got < 0 ? errno : 0;
}

int file_read(int folder, const char *name, size_t max_length, char **bytes, size_t *length)
{
    *bytes = NULL;
    *length = 0;
    int file = openat(folder, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) {
        return errno;
    }
    int error = read_open_file(file, max_length, bytes, length);
    close(file);
    return error;
}
