/*
 * Snapshots of the maps that worlds were made on. Such a map is called the world's base. A world's
 * file lists only its changes to its map, and the map under that name may be another by the next
 * start, or gone. So each such map is also kept under a digest of its walls, once for all its
 * worlds. Hold the worlds' `changing` lock to call these.
 */
#ifndef DAEMON_STORAGE_MAP_SNAPSHOTS_H
#define DAEMON_STORAGE_MAP_SNAPSHOTS_H

#include "registry/stored_map.h"
#include "routes/instance.h"
#include "storage/disk.h"

typedef struct base base;

/* The caller sets the first two members, and zeroes the rest. */
typedef struct base_set {
    data_disk *disk;
    engine_instance *engine;
    base *known; /* to be whole on the disk */
} base_set;

/* Makes sure that the map is on the disk, and sets its digest. */
bool bases_keep(base_set *self, stored_map *map, error_info *failure);

/*
 * Returns the map with this digest, which is the registry's own map of this name if that is
 * unchanged. It is borrowed until bases_finish_loading. On failure it returns NULL and sets the
 * error.
 */
stored_map *bases_load(base_set *self, const char *digest, const char *name, error_info *failure);
void bases_finish_loading(base_set *self);

/* Removes the files that are neither a world's map nor likely to be one again. */
void bases_collect(base_set *self, registry *worlds);

void bases_free(base_set *self);

#endif
