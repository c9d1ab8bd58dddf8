/* Locks the --data folder, replaces its files atomically, and sets damaged ones aside. */
#include "storage/disk.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/log.h"
#include "registry/registry.h"
#include "storage/files.h"
#include "storage/record.h"

#define STORED ".stored"
#define PARTIAL ".partial"
#define DRAFT ".draft"
#define UNDO ".undo"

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
    size_t max_file_bytes; /* a larger file is not loaded */
    int folder;            /* holds the lock */
    int shelves[SHELF_COUNT];
    atomic_bool is_unsynced[SHELF_COUNT]; /* the folder's last sync failed */
    pthread_mutex_t damaged_lock;
    damaged_file *damaged;
    bool missed_damaged; /* there was no memory to list one, so a write could destroy it */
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

static void remove_undo_file(void *shelf_folder, const char *name)
{
    unlinkat(*(int *)shelf_folder, file_for(name, UNDO).text, 0);
}

/* A new or removed name is durable only once its folder is. */
static int sync_shelf(data_disk *disk, disk_shelf shelf)
{
    atomic_store(&disk->is_unsynced[shelf], false);
    int error = fsync(disk->shelves[shelf]) == 0 ? 0 : errno;
    if (error) {
        atomic_store(&disk->is_unsynced[shelf], true);
    }
    return error;
}

static int open_shelf(data_disk *disk, disk_shelf shelf)
{
    int *folder = &disk->shelves[shelf];
    int error = folder_open(disk->folder, shelf_names[shelf], folder);
    if (!error && faccessat(*folder, ".", W_OK, AT_EACCESS) != 0) {
        error = errno;
    }
    if (!error) {
        /* The last daemon may have ended before its sync. Checkpoints retry a failure. */
        sync_shelf(disk, shelf);
    }
    error = error ? error : list_files(disk, shelf, DRAFT, remove_draft, folder);
    error = error ? error : list_files(disk, shelf, UNDO, remove_undo_file, folder);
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

data_disk *disk_open(const char *folder, size_t max_file_bytes, error_info *failure)
{
    data_disk *disk = malloc(sizeof *disk);
    if (!disk) {
        error_out_of_memory(failure);
        return NULL;
    }
    *disk = (data_disk){.path = folder,
                        .max_file_bytes = max_file_bytes,
                        .folder = -1,
                        .shelves = {-1, -1, -1},
                        .damaged_lock = PTHREAD_MUTEX_INITIALIZER};
    int error = open_and_lock(disk);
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

/* The link to the file's place in the list of damaged ones, or to the list's end. Hold the lock. */
static damaged_file **find_damaged(data_disk *disk, disk_shelf shelf, const file_name *file)
{
    damaged_file **link = &disk->damaged;
    while (*link && ((*link)->shelf != shelf || strcmp((*link)->name.text, file->text) != 0)) {
        link = &(*link)->next;
    }
    return link;
}

static bool is_damaged(data_disk *disk, disk_shelf shelf, const file_name *file)
{
    pthread_mutex_lock(&disk->damaged_lock);
    bool found = *find_damaged(disk, shelf, file) != NULL;
    pthread_mutex_unlock(&disk->damaged_lock);
    return found;
}

static void forget_damaged(data_disk *disk, disk_shelf shelf, const file_name *file)
{
    pthread_mutex_lock(&disk->damaged_lock);
    damaged_file **link = find_damaged(disk, shelf, file);
    damaged_file *found = *link;
    if (found) {
        *link = found->next;
        free(found);
    }
    pthread_mutex_unlock(&disk->damaged_lock);
}

/* What must be done to undo a change. */
typedef enum undo_step {
    UNDO_BY_REMOVING,  /* the name had no file */
    UNDO_BY_RESTORING, /* the old file has the backup's name */
    UNDO_IMPOSSIBLE,
} undo_step;

/* One write or removal of a stored file. */
typedef struct file_change {
    data_disk *disk;
    disk_shelf shelf;
    int folder;
    const char *name;
    file_name stored, backup;
    bool was_damaged; /* so the backup is kept for good */
    undo_step undo;
} file_change;

static file_change change_of(data_disk *disk, disk_shelf shelf, const char *name)
{
    file_name stored = file_for(name, STORED);
    return (file_change){.disk = disk,
                         .shelf = shelf,
                         .folder = disk->shelves[shelf],
                         .name = name,
                         .stored = stored,
                         .backup = file_for(name, UNDO),
                         .was_damaged = is_damaged(disk, shelf, &stored),
                         .undo = UNDO_IMPOSSIBLE};
}

/* The inode's number makes the name one that no other file has. */
static int name_damaged_backup(file_change *change)
{
    struct stat status;
    if (fstatat(change->folder, change->stored.text, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        return errno;
    }
    char extension[sizeof ".damaged-" + 20];
    snprintf(extension, sizeof extension, ".damaged-%llu", (unsigned long long)status.st_ino);
    change->backup = file_for(change->name, extension);
    return 0;
}

/*
 * Renames the stored file, if there is one, to the backup. A backup left by an earlier failure may
 * be a link to the same file, and renaming onto such a link does nothing, so that goes first.
 */
static int move_aside(file_change *change)
{
    int error = change->was_damaged ? name_damaged_backup(change)
                                    : file_remove(change->folder, change->backup.text);
    error = error ? error : file_rename(change->folder, change->stored.text, change->backup.text);
    change->undo = error ? UNDO_BY_REMOVING : UNDO_BY_RESTORING;
    return error == ENOENT ? 0 : error;
}

/*
 * A sound file keeps its name until the new one replaces it, so its backup is a hard link. Some
 * file systems have none, and a write must still work there.
 */
static void link_backup(file_change *change)
{
    unlinkat(change->folder, change->backup.text, 0);
    if (linkat(change->folder, change->stored.text, change->folder, change->backup.text, 0) == 0) {
        change->undo = UNDO_BY_RESTORING;
    } else if (errno == ENOENT) {
        change->undo = UNDO_BY_REMOVING;
    }
}

static void drop_backup(const file_change *change)
{
    if (!change->was_damaged) {
        unlinkat(change->folder, change->backup.text, 0);
    }
}

/* Returns whether the old version is back. */
static bool undo(const file_change *change)
{
    if (change->undo == UNDO_BY_RESTORING) {
        return file_rename(change->folder, change->backup.text, change->stored.text) == 0;
    }
    return change->undo == UNDO_BY_REMOVING &&
           file_remove(change->folder, change->stored.text) == 0;
}

static change_outcome refuse(const file_change *change, int error, error_info *failure)
{
    log_file(change->disk, change->shelf, &change->stored, "storage_failed", strerror(error));
    error_set(failure, ERROR_STORAGE,
              "cannot write to the daemon's --data folder: %s; the old version is kept",
              strerror(error));
    return CHANGE_REFUSED;
}

/* Makes durable a change that the folder already shows, or else undoes it. */
static change_outcome commit(const file_change *change, error_info *failure)
{
    int error = sync_shelf(change->disk, change->shelf);
    if (error && undo(change)) {
        sync_shelf(change->disk, change->shelf); /* disk_settle retries a failure */
        return refuse(change, error, failure);
    }
    drop_backup(change);
    forget_damaged(change->disk, change->shelf, &change->stored);
    if (error) {
        log_file(change->disk, change->shelf, &change->stored, "change_not_synced",
                 strerror(error));
    }
    return error ? CHANGE_UNSTORED : CHANGE_STORED;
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

static int replace_sound_file(file_change *change, const file_name *partial)
{
    link_backup(change);
    int error = file_rename(change->folder, partial->text, change->stored.text);
    if (error) {
        drop_backup(change);
    }
    return error;
}

/* A file that did not load may load later, under a higher limit, so a failure moves it back. */
static int replace_damaged_file(file_change *change, const file_name *partial)
{
    int error = move_aside(change);
    if (error) {
        return error;
    }
    error = file_rename(change->folder, partial->text, change->stored.text);
    if (error && change->undo == UNDO_BY_RESTORING && !undo(change)) {
        log_file(change->disk, change->shelf, &change->backup, "storage_failed",
                 "this file did not load, and could not be given its old name again");
    }
    return error;
}

change_outcome disk_write(data_disk *disk, disk_shelf shelf, const char *name, const char *contents,
                          size_t length, error_info *failure)
{
    file_change change = change_of(disk, shelf, name);
    file_name partial = file_for(name, PARTIAL);
    int error = write_partial(change.folder, partial, contents, length, true);
    if (error) {
        return refuse(&change, error, failure);
    }
    error = change.was_damaged ? replace_damaged_file(&change, &partial)
                               : replace_sound_file(&change, &partial);
    if (error) {
        unlinkat(change.folder, partial.text, 0);
        return refuse(&change, error, failure);
    }
    return commit(&change, failure);
}

/* A full disk may have no room even for the backup's name, and a removal must still work there. */
change_outcome disk_remove(data_disk *disk, disk_shelf shelf, const char *name, error_info *failure)
{
    file_change change = change_of(disk, shelf, name);
    int error = move_aside(&change);
    if (error == ENOSPC || error == EDQUOT) {
        return disk_discard(disk, shelf, name, failure);
    }
    return error ? refuse(&change, error, failure) : commit(&change, failure);
}

change_outcome disk_discard(data_disk *disk, disk_shelf shelf, const char *name,
                            error_info *failure)
{
    file_change change = change_of(disk, shelf, name);
    int error =
        change.was_damaged ? move_aside(&change) : file_remove(change.folder, change.stored.text);
    change.undo = UNDO_IMPOSSIBLE;
    return error ? refuse(&change, error, failure) : commit(&change, failure);
}

bool disk_settle(data_disk *disk, disk_shelf shelf, error_info *failure)
{
    int error = atomic_load(&disk->is_unsynced[shelf]) ? sync_shelf(disk, shelf) : 0;
    return !error || error_set(failure, ERROR_STORAGE, "cannot sync %s/%s: %s", disk->path,
                               shelf_names[shelf], strerror(error));
}

/* The caller reports the failures of many drafts together, so these functions do not log. */
static bool check_draft(int error, error_info *failure)
{
    return !error || error_set(failure, ERROR_STORAGE, "%s", strerror(error));
}

bool disk_write_draft(data_disk *disk, disk_shelf shelf, const char *name, const char *contents,
                      size_t length, error_info *failure)
{
    int error = write_partial(disk->shelves[shelf], file_for(name, DRAFT), contents, length, false);
    return check_draft(error, failure);
}

bool disk_sync_draft(data_disk *disk, disk_shelf shelf, const char *name, error_info *failure)
{
    return check_draft(file_sync(disk->shelves[shelf], file_for(name, DRAFT).text), failure);
}

bool disk_publish_draft(data_disk *disk, disk_shelf shelf, const char *name, error_info *failure)
{
    int error =
        file_rename(disk->shelves[shelf], file_for(name, DRAFT).text, file_for(name, STORED).text);
    return check_draft(error, failure);
}

void disk_drop_draft(data_disk *disk, disk_shelf shelf, const char *name)
{
    remove_draft(&disk->shelves[shelf], name);
}

bool disk_finish_drafts(data_disk *disk, disk_shelf shelf, error_info *failure)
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
    } else {
        disk->missed_damaged = true;
    }
}

bool disk_load(data_disk *disk, disk_shelf shelf, const char *name, disk_loader *load, void *user)
{
    file_name stored = file_for(name, STORED);
    char *bytes = NULL;
    size_t length = 0;
    size_t start = 0;
    error_info failure;
    int error = file_read(disk->shelves[shelf], stored.text, disk->max_file_bytes, &bytes, &length);
    bool loaded = error ? error_set(&failure, ERROR_STORAGE, "%s", strerror(error))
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

bool disk_list(data_disk *disk, disk_shelf shelf, disk_visitor *visit, void *user,
               error_info *failure)
{
    int error = list_files(disk, shelf, STORED, visit, user);
    if (!error && disk->missed_damaged) {
        error = ENOMEM;
    }
    return !error || error_set(failure, ERROR_STORAGE, "cannot list %s/%s: %s", disk->path,
                               shelf_names[shelf], strerror(error));
}
