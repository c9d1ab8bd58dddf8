#include "store/disk.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "store/files.h"
#include "store/record.h"
#include "store/registry.h"

#define STORED ".stored"
#define PARTIAL ".partial"
#define DRAFT ".draft"

static const char *const shelf_names[SHELF_COUNT] = {"maps", "worlds", "bases"};

typedef struct file_name {
    char text[NAME_MAX + 1];
} file_name;

typedef struct damaged_file {
    struct damaged_file *next;
    disk_shelf shelf;
    file_name name;
} damaged_file;

struct data_disk {
    const char *path;
    int folder; /* holds the lock */
    int shelves[SHELF_COUNT];
    pthread_mutex_t damaged_lock;
    damaged_file *damaged;
};

/* "Arena" becomes "+arena", since some file systems would take it for "arena". */
static file_name file_for(const char *name, const char *extension)
{
    file_name file;
    size_t length = 0;
    for (; *name && length < NAME_MAX - 1; name++) {
        if (isupper((unsigned char)*name)) {
            file.text[length++] = '+';
        }
        file.text[length++] = (char)tolower((unsigned char)*name);
    }
    snprintf(file.text + length, sizeof file.text - length, "%s", extension);
    return file;
}

/* Returns false unless file_for could have given this file's name. */
static bool name_of(const char *file, const char *extension, char name[NAME_MAX + 1])
{
    const char *end = strrchr(file, '.');
    size_t length = 0;
    for (const char *at = file; end && at < end; at++) {
        name[length++] = (char)(*at == '+' ? toupper((unsigned char)*++at) : *at);
    }
    name[length] = '\0';
    return length > 0 && strcmp(file_for(name, extension).text, file) == 0;
}

static int list_files(const data_disk *disk, disk_shelf shelf, const char *extension,
                      disk_visitor *visit, void *user)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", disk->path, shelf_names[shelf]);
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0) {
        return errno;
    }
    for (int i = 0; i < count; i++) {
        char name[NAME_MAX + 1];
        if (name_of(entries[i]->d_name, extension, name)) {
            visit(user, name);
        }
        free(entries[i]);
    }
    free(entries);
    return 0;
}

static void remove_partial_file(void *shelf_folder, const char *name)
{
    unlinkat(*(int *)shelf_folder, file_for(name, PARTIAL).text, 0);
}

static void remove_draft(void *shelf_folder, const char *name)
{
    unlinkat(*(int *)shelf_folder, file_for(name, DRAFT).text, 0);
}

static int open_shelf(data_disk *disk, disk_shelf shelf)
{
    int *folder = &disk->shelves[shelf];
    int error = folder_open(disk->folder, shelf_names[shelf], folder);
    if (!error && faccessat(*folder, ".", W_OK, AT_EACCESS) != 0) {
        error = errno;
    }
    error = error ? error : list_files(disk, shelf, DRAFT, remove_draft, folder);
    return error ? error : list_files(disk, shelf, PARTIAL, remove_partial_file, folder);
}

/* The system drops the lock when the process ends, however it ends. */
static int open_and_lock(data_disk *disk)
{
    int error = folder_open(AT_FDCWD, disk->path, &disk->folder);
    if (!error && flock(disk->folder, LOCK_EX | LOCK_NB) != 0) {
        error = errno;
    }
    for (disk_shelf shelf = 0; shelf < SHELF_COUNT && !error; shelf++) {
        error = open_shelf(disk, shelf);
    }
    return error;
}

data_disk *disk_open(const char *folder, problem *failure)
{
    data_disk *disk = malloc(sizeof *disk);
    if (!disk) {
        problem_out_of_memory(failure);
        return NULL;
    }
    *disk = (data_disk){.path = folder,
                        .folder = -1,
                        .shelves = {-1, -1, -1},
                        .damaged_lock = PTHREAD_MUTEX_INITIALIZER};
    int error = open_and_lock(disk);
    if (error) {
        problem_set(failure, ERROR_STORAGE, "cannot use --data %s: %s", folder,
                    error == EWOULDBLOCK ? "another daemon is using it; give each its own folder"
                                         : strerror(error));
        disk_close(disk);
        return NULL;
    }
    return disk;
}

void disk_close(data_disk *disk)
{
    if (!disk) {
        return;
    }
    for (disk_shelf shelf = 0; shelf < SHELF_COUNT && disk->shelves[shelf] >= 0; shelf++) {
        close(disk->shelves[shelf]);
    }
    if (disk->folder >= 0) {
        close(disk->folder);
    }
    while (disk->damaged) {
        damaged_file *file = disk->damaged;
        disk->damaged = file->next;
        free(file);
    }
    free(disk);
}

static void log_file(const data_disk *disk, disk_shelf shelf, const file_name *file,
                     const char *event, const char *message)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s/%s", disk->path, shelf_names[shelf], file->text);
    LOG_EVENT(LOG_ERROR, event, LOG_TEXT("file", path), LOG_TEXT("message", message));
}

/* The inode's number makes the new name one that no other file has. */
static int move_aside(int folder, const char *name, const file_name *file)
{
    struct stat status;
    if (fstatat(folder, file->text, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        return errno == ENOENT ? 0 : errno;
    }
    char extension[sizeof ".damaged-" + 20];
    snprintf(extension, sizeof extension, ".damaged-%llu", (unsigned long long)status.st_ino);
    return renameat(folder, file->text, folder, file_for(name, extension).text) == 0 ? 0 : errno;
}

static int rescue_if_damaged(data_disk *disk, disk_shelf shelf, const char *name,
                             const file_name *file)
{
    pthread_mutex_lock(&disk->damaged_lock);
    damaged_file **link = &disk->damaged;
    while (*link && ((*link)->shelf != shelf || strcmp((*link)->name.text, file->text) != 0)) {
        link = &(*link)->next;
    }
    damaged_file *found = *link;
    int error = found ? move_aside(disk->shelves[shelf], name, file) : 0;
    if (found && !error) {
        *link = found->next;
        free(found);
    }
    pthread_mutex_unlock(&disk->damaged_lock);
    return error;
}

static bool check(const data_disk *disk, disk_shelf shelf, const char *name, int error,
                  problem *failure)
{
    if (!error) {
        return true;
    }
    file_name file = file_for(name, STORED);
    log_file(disk, shelf, &file, "storage_failed", strerror(error));
    return problem_set(failure, ERROR_STORAGE,
                       "cannot write to the daemon's --data folder: %s; the old version is kept",
                       strerror(error));
}

static int write_partial(int folder, file_name partial, const char *contents, size_t length,
                         bool wait)
{
    char header[RECORD_HEADER_SIZE];
    const struct iovec parts[] = {{header, record_header(contents, length, header)},
                                  {(char *)contents, length}};
    int error = file_write(folder, partial.text, parts, 2, wait);
    if (error) {
        unlinkat(folder, partial.text, 0);
    }
    return error;
}

static int put_in_place(data_disk *disk, disk_shelf shelf, file_name partial, const char *name)
{
    int folder = disk->shelves[shelf];
    file_name stored = file_for(name, STORED);
    int error = rescue_if_damaged(disk, shelf, name, &stored);
    if (!error && renameat(folder, partial.text, folder, stored.text) != 0) {
        error = errno;
    }
    if (error) {
        unlinkat(folder, partial.text, 0);
    }
    return error;
}

/* A new or removed name is durable only once its folder is. */
static int sync_shelf(const data_disk *disk, disk_shelf shelf)
{
    return fsync(disk->shelves[shelf]) == 0 ? 0 : errno;
}

bool disk_write(data_disk *disk, disk_shelf shelf, const char *name, const char *contents,
                size_t length, problem *failure)
{
    file_name partial = file_for(name, PARTIAL);
    int error = write_partial(disk->shelves[shelf], partial, contents, length, true);
    error = error ? error : put_in_place(disk, shelf, partial, name);
    return check(disk, shelf, name, error ? error : sync_shelf(disk, shelf), failure);
}

bool disk_remove(data_disk *disk, disk_shelf shelf, const char *name, problem *failure)
{
    file_name stored = file_for(name, STORED);
    int error = rescue_if_damaged(disk, shelf, name, &stored);
    if (!error && unlinkat(disk->shelves[shelf], stored.text, 0) != 0 && errno != ENOENT) {
        error = errno;
    }
    return check(disk, shelf, name, error ? error : sync_shelf(disk, shelf), failure);
}

/* Whoever saves many things reports their failures together, so these do not log. */
static bool check_draft(int error, problem *failure)
{
    return !error || problem_set(failure, ERROR_STORAGE, "%s", strerror(error));
}

bool disk_write_draft(data_disk *disk, disk_shelf shelf, const char *name, const char *contents,
                      size_t length, problem *failure)
{
    int error = write_partial(disk->shelves[shelf], file_for(name, DRAFT), contents, length, false);
    return check_draft(error, failure);
}

bool disk_sync_draft(data_disk *disk, disk_shelf shelf, const char *name, problem *failure)
{
    return check_draft(file_sync(disk->shelves[shelf], file_for(name, DRAFT).text), failure);
}

bool disk_publish_draft(data_disk *disk, disk_shelf shelf, const char *name, problem *failure)
{
    return check_draft(put_in_place(disk, shelf, file_for(name, DRAFT), name), failure);
}

void disk_drop_draft(data_disk *disk, disk_shelf shelf, const char *name)
{
    remove_draft(&disk->shelves[shelf], name);
}

bool disk_finish_drafts(data_disk *disk, disk_shelf shelf, problem *failure)
{
    return check_draft(sync_shelf(disk, shelf), failure);
}

static void remember_damaged(data_disk *disk, disk_shelf shelf, const file_name *name)
{
    damaged_file *file = malloc(sizeof *file);
    if (file) {
        pthread_mutex_lock(&disk->damaged_lock);
        *file = (damaged_file){.next = disk->damaged, .shelf = shelf, .name = *name};
        disk->damaged = file;
        pthread_mutex_unlock(&disk->damaged_lock);
    }
}

bool disk_load(data_disk *disk, disk_shelf shelf, const char *name, disk_loader *load, void *user)
{
    file_name stored = file_for(name, STORED);
    char *bytes = NULL;
    size_t length = 0;
    size_t start = 0;
    problem failure;
    int error = file_read(disk->shelves[shelf], stored.text, &bytes, &length);
    bool loaded = error ? problem_set(&failure, ERROR_STORAGE, "%s", strerror(error))
                        : name_check(name, strlen(name), &failure) &&
                              record_check(bytes, length, &start, &failure) &&
                              load(user, name, bytes + start, length - start, &failure);
    free(bytes);
    if (!loaded) {
        log_file(disk, shelf, &stored, "file_not_loaded", failure.message);
        remember_damaged(disk, shelf, &stored);
    }
    return loaded;
}

bool disk_list(data_disk *disk, disk_shelf shelf, disk_visitor *visit, void *user, problem *failure)
{
    int error = list_files(disk, shelf, STORED, visit, user);
    return !error || problem_set(failure, ERROR_STORAGE, "cannot list %s/%s: %s", disk->path,
                                 shelf_names[shelf], strerror(error));
}
