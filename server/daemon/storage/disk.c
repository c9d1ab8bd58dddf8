/* Locks the --data folder, and reads and writes the records on its shelves. */
#include "storage/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "registry/registry.h"
#include "storage/atomic_change.h"
#include "storage/files.h"
#include "storage/record.h"
#include "storage/shelf.h"

static const char *const shelf_names[SHELF_COUNT] = {"maps", "worlds", "bases"};

struct data_disk {
    size_t max_file_bytes; /* a larger file is not loaded */
    int folder;            /* holds the lock */
    shelf_folder shelves[SHELF_COUNT];
    size_t open_shelf_count;
};

/* The system drops the lock when the process ends, however it ends. */
static int open_and_lock(data_disk *disk, const char *path)
{
    int error = folder_open(AT_FDCWD, path, &disk->folder);
    if (!error && flock(disk->folder, LOCK_EX | LOCK_NB) != 0) {
        error = errno;
    }
    for (disk_shelf shelf = 0; shelf < SHELF_COUNT && !error; shelf++) {
        error = shelf_open(&disk->shelves[shelf], disk->folder, path, shelf_names[shelf]);
        disk->open_shelf_count++;
    }
    return error;
}

data_disk *disk_open(const char *folder, size_t max_file_bytes, error_info *failure)
{
    data_disk *disk = malloc(sizeof *disk);
    if (!disk) {
        error_out_of_memory(failure);
        return NULL;
    }
    *disk = (data_disk){.max_file_bytes = max_file_bytes, .folder = -1};
    int error = open_and_lock(disk, folder);
    if (error) {
        error_set(failure, ERROR_STORAGE, "cannot use --data %s: %s", folder,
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
    for (size_t i = 0; i < disk->open_shelf_count; i++) {
        shelf_close(&disk->shelves[i]);
    }
    if (disk->folder >= 0) {
        close(disk->folder);
    }
    free(disk);
}

change_outcome disk_write(data_disk *disk, disk_shelf shelf, const char *name, const char *contents,
                          size_t length, error_info *failure)
{
    return atomic_change_write(&disk->shelves[shelf], name, contents, length, failure);
}

change_outcome disk_remove(data_disk *disk, disk_shelf shelf, const char *name, error_info *failure)
{
    return atomic_change_remove(&disk->shelves[shelf], name, failure);
}

change_outcome disk_discard(data_disk *disk, disk_shelf shelf, const char *name,
                            error_info *failure)
{
    return atomic_change_discard(&disk->shelves[shelf], name, failure);
}

bool disk_settle(data_disk *disk, disk_shelf shelf, error_info *failure)
{
    int error =
        atomic_load(&disk->shelves[shelf].is_unsynced) ? shelf_sync(&disk->shelves[shelf]) : 0;
    return !error || error_set(failure, ERROR_STORAGE, "cannot sync %s: %s",
                               disk->shelves[shelf].path, strerror(error));
}

/* The caller reports the failures of many drafts together, so these functions do not log. */
static bool check_draft(int error, error_info *failure)
{
    return !error || error_set(failure, ERROR_STORAGE, "%s", strerror(error));
}

bool disk_write_draft(data_disk *disk, disk_shelf shelf, const char *name, const char *contents,
                      size_t length, error_info *failure)
{
    int error = record_write(disk->shelves[shelf].folder,
                             shelf_file_name(name, EXTENSION_DRAFT).text, contents, length, false);
    return check_draft(error, failure);
}

bool disk_sync_draft(data_disk *disk, disk_shelf shelf, const char *name, error_info *failure)
{
    return check_draft(
        file_sync(disk->shelves[shelf].folder, shelf_file_name(name, EXTENSION_DRAFT).text),
        failure);
}

bool disk_publish_draft(data_disk *disk, disk_shelf shelf, const char *name, error_info *failure)
{
    int error =
        file_rename(disk->shelves[shelf].folder, shelf_file_name(name, EXTENSION_DRAFT).text,
                    shelf_file_name(name, EXTENSION_STORED).text);
    return check_draft(error, failure);
}

void disk_drop_draft(data_disk *disk, disk_shelf shelf, const char *name)
{
    unlinkat(disk->shelves[shelf].folder, shelf_file_name(name, EXTENSION_DRAFT).text, 0);
}

bool disk_finish_drafts(data_disk *disk, disk_shelf shelf, error_info *failure)
{
    return check_draft(shelf_sync(&disk->shelves[shelf]), failure);
}

bool disk_load(data_disk *disk, disk_shelf shelf, const char *name, disk_loader *load, void *user)
{
    file_name stored = shelf_file_name(name, EXTENSION_STORED);
    char *bytes = NULL;
    size_t length = 0;
    size_t start = 0;
    error_info failure;
    int error =
        file_read(disk->shelves[shelf].folder, stored.text, disk->max_file_bytes, &bytes, &length);
    bool loaded = error ? error_set(&failure, ERROR_STORAGE, "%s", strerror(error))
                        : name_check(name, strlen(name), &failure) &&
                              record_check(bytes, length, &start, &failure) &&
                              load(user, name, bytes + start, length - start, &failure);
    free(bytes);
    if (!loaded) {
        shelf_log_error(&disk->shelves[shelf], &stored, "file_not_loaded", failure.message);
        shelf_remember_damaged(&disk->shelves[shelf], &stored);
    }
    return loaded;
}

bool disk_list(data_disk *disk, disk_shelf shelf, disk_visitor *visit, void *user,
               error_info *failure)
{
    int error = shelf_list(&disk->shelves[shelf], EXTENSION_STORED, visit, user);
    /* A visitor may have loaded files from other shelves. */
    for (size_t i = 0; i < SHELF_COUNT && !error; i++) {
        error = disk->shelves[i].missed_damaged ? ENOMEM : 0;
    }
    return !error || error_set(failure, ERROR_STORAGE, "cannot list %s: %s",
                               disk->shelves[shelf].path, strerror(error));
}
