/*
 * One subfolder of the --data folder: what its files are called, and which of them did not load.
 * Functions that can fail return 0 or an errno. Any thread may use an open shelf.
 */
#ifndef DAEMON_STORAGE_SHELF_H
#define DAEMON_STORAGE_SHELF_H

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Only a stored file outlives the daemon. The others are steps towards one. */
#define EXTENSION_STORED ".stored"
#define EXTENSION_PARTIAL ".partial"
#define EXTENSION_DRAFT ".draft"
#define EXTENSION_UNDO ".undo"

typedef struct file_name {
    char text[NAME_MAX + 1];
} file_name;

typedef struct shelf_folder {
    char path[PATH_MAX];
    int folder;
    atomic_bool is_unsynced; /* the folder's last sync failed */
    pthread_mutex_t damaged_lock;
    struct damaged_file *damaged;
    bool missed_damaged; /* there was no memory to list one, so a write could destroy it */
} shelf_folder;

/* Makes the subfolder if need be, and clears away unfinished files. Close it even on failure. */
int shelf_open(shelf_folder *shelf, int parent, const char *parent_path, const char *name);
void shelf_close(shelf_folder *shelf);

/* The file for a map's or a world's name. */
file_name shelf_file_name(const char *name, const char *extension);

/* Calls `visit` with the name for each file that has this extension, in order. */
int shelf_list(const shelf_folder *shelf, const char *extension,
               void (*visit)(void *user, const char *name), void *user);

/* A new or removed name is durable only once its folder is. */
int shelf_sync(shelf_folder *shelf);

void shelf_log_error(const shelf_folder *shelf, const file_name *file, const char *event,
                     const char *message);

void shelf_remember_damaged(shelf_folder *shelf, const file_name *file);
void shelf_forget_damaged(shelf_folder *shelf, const file_name *file);
bool shelf_is_damaged(shelf_folder *shelf, const file_name *file);

#endif
