/*
 * Snapshots of the maps that worlds were made on. Such a map is called the world's base. A world's
 * file lists only its changes to its map, and the map under that name may be another by the next
 * start, or gone. So each such map is also kept under a digest of its walls, once for all its
 * worlds. Hold the worlds' `changing` lock to call these.
 */
#ifndef DAEMON_STORAGE_MAP_SNAPSHOTS_H
#define DAEMON_STORAGE_MAP_SNAPSHOTS_H

#include "registry/instance.h"
#include "registry/stored_map.h"
#include "storage/disk.h"

typedef struct map_snapshot map_snapshot;

/* The caller sets the first two members, and zeroes the rest. */
typedef struct map_snapshots {
    data_disk *disk;
    engine_instance *engine;
    map_snapshot *known; /* to be whole on the disk */
} map_snapshots;

/* Makes sure that the map is on the disk, and sets its digest. */
bool map_snapshots_keep(map_snapshots *self, stored_map *map, error_info *failure);

/*
 * Returns the map with this digest, which is the registry's own map of this name if that is
 * unchanged. It is borrowed until map_snapshots_finish_loading. On failure it returns NULL and sets
 * the error.
 */
stored_map *map_snapshots_load(map_snapshots *self, const char *digest, const char *name,
                               error_info *failure);
void map_snapshots_finish_loading(map_snapshots *self);

/* Removes the files that are neither a world's map nor likely to be one again. */
void map_snapshots_collect(map_snapshots *self, registry *worlds);

void map_snapshots_free(map_snapshots *self);

#endif
