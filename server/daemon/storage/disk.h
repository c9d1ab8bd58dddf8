/*
 * The --data folder: named files that are either whole or absent, whenever the daemon or the
 * machine stops. Any thread may call these, but only one at a time for each name.
 */
#ifndef DAEMON_STORAGE_DISK_H
#define DAEMON_STORAGE_DISK_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"
#include "base/host.h"

typedef struct data_disk data_disk;

/* A shelf is a subfolder, with names of its own. */
typedef enum disk_shelf {
    SHELF_MAPS,
    SHELF_WORLDS,
    SHELF_BASES, /* the maps that worlds were made on, named for their contents */
    SHELF_COUNT,
} disk_shelf;

/* Makes the folder if need be, and keeps other daemons out of it. NULL on failure. */
data_disk *disk_open(const char *folder, size_t max_file_bytes, error_info *failure);
void disk_close(data_disk *disk);

/*
 * A change that the disk fails to confirm is undone, and refused. If it cannot be undone either, it
 * stands as CHANGE_UNSTORED. So the outcome is always what the next start will find in the folder.
 * `name` must be valid as a map's is.
 */
change_outcome disk_write(data_disk *disk, disk_shelf shelf, const char *name, const char *contents,
                          size_t length, error_info *failure);
change_outcome disk_remove(data_disk *disk, disk_shelf shelf, const char *name,
                           error_info *failure);

/* Does as disk_remove for a file that is already out of use, so the removal is never undone. */
change_outcome disk_discard(data_disk *disk, disk_shelf shelf, const char *name,
                            error_info *failure);

/*
 * Syncs the shelf's folder if its last sync failed. Until this succeeds, a power failure may bring
 * back files that were replaced or removed.
 */
bool disk_settle(data_disk *disk, disk_shelf shelf, error_info *failure);

/*
 * These do the work of disk_write in steps, for one thread that saves many files: write, sync, then
 * publish or drop. Only publishing touches the name's file, which is durable once the drafts are
 * finished.
 */
bool disk_write_draft(data_disk *disk, disk_shelf shelf, const char *name, const char *contents,
                      size_t length, error_info *failure);
bool disk_sync_draft(data_disk *disk, disk_shelf shelf, const char *name, error_info *failure);
bool disk_publish_draft(data_disk *disk, disk_shelf shelf, const char *name, error_info *failure);
void disk_drop_draft(data_disk *disk, disk_shelf shelf, const char *name);
bool disk_finish_drafts(data_disk *disk, disk_shelf shelf, error_info *failure);

/* Takes a file's contents, which a NUL follows and which last only for the call. */
typedef bool disk_loader(void *user, const char *name, const char *contents, size_t length,
                         error_info *failure);

/*
 * A file that is damaged, or that `load` refuses, is logged and left as it is. If its name is later
 * written to, it is first moved aside.
 */
bool disk_load(data_disk *disk, disk_shelf shelf, const char *name, disk_loader *load, void *user);

/* Calls `visit` with each name on a shelf, in order. It may load or remove that name. */
typedef void disk_visitor(void *user, const char *name);
bool disk_list(data_disk *disk, disk_shelf shelf, disk_visitor *visit, void *user,
               error_info *failure);

#endif
