/* Replaces or removes one stored file, and undoes the change if the disk does not confirm it. */
#include "storage/atomic_change.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "storage/files.h"
#include "storage/record.h"

/* What must be done to undo a change. */
typedef enum undo_step {
    UNDO_BY_REMOVING,  /* the name had no file */
    UNDO_BY_RESTORING, /* the old file has the backup's name */
    UNDO_IMPOSSIBLE,
} undo_step;

/* One write or removal of a stored file. */
typedef struct file_change {
    shelf_folder *shelf;
    int folder;
    const char *name;
    file_name stored, backup;
    bool was_damaged; /* so the backup is kept for good */
    undo_step undo;
} file_change;

static file_change change_of(shelf_folder *shelf, const char *name)
{
    file_name stored = shelf_file_name(name, EXTENSION_STORED);
    return (file_change){.shelf = shelf,
                         .folder = shelf->folder,
                         .name = name,
                         .stored = stored,
                         .backup = shelf_file_name(name, EXTENSION_UNDO),
                         .was_damaged = shelf_is_damaged(shelf, &stored),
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
    change->backup = shelf_file_name(change->name, extension);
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
    shelf_log_error(change->shelf, &change->stored, "storage_failed", strerror(error));
    error_set(failure, ERROR_STORAGE,
              "cannot write to the daemon's --data folder: %s; the old version is kept",
              strerror(error));
    return CHANGE_REFUSED;
}

/* Makes durable a change that the folder already shows, or else undoes it. */
static change_outcome commit(const file_change *change, error_info *failure)
{
    int error = shelf_sync(change->shelf);
    if (error && undo(change)) {
        shelf_sync(change->shelf); /* disk_settle retries a failure */
        return refuse(change, error, failure);
    }
    drop_backup(change);
    shelf_forget_damaged(change->shelf, &change->stored);
    if (error) {
        shelf_log_error(change->shelf, &change->stored, "change_not_synced", strerror(error));
    }
    return error ? CHANGE_UNSTORED : CHANGE_STORED;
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
        shelf_log_error(change->shelf, &change->backup, "storage_failed",
                        "this file did not load, and could not be given its old name again");
    }
    return error;
}

change_outcome atomic_change_write(shelf_folder *shelf, const char *name, const char *contents,
                                   size_t length, error_info *failure)
{
    file_change change = change_of(shelf, name);
    file_name partial = shelf_file_name(name, EXTENSION_PARTIAL);
    int error = record_write(change.folder, partial.text, contents, length, true);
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
change_outcome atomic_change_remove(shelf_folder *shelf, const char *name, error_info *failure)
{
    file_change change = change_of(shelf, name);
    int error = move_aside(&change);
    if (error == ENOSPC || error == EDQUOT) {
        return atomic_change_discard(shelf, name, failure);
    }
    return error ? refuse(&change, error, failure) : commit(&change, failure);
}

change_outcome atomic_change_discard(shelf_folder *shelf, const char *name, error_info *failure)
{
    file_change change = change_of(shelf, name);
    int error =
        change.was_damaged ? move_aside(&change) : file_remove(change.folder, change.stored.text);
    change.undo = UNDO_IMPOSSIBLE;
    return error ? refuse(&change, error, failure) : commit(&change, failure);
}
