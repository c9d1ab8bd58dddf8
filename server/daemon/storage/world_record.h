/*
 * The contents of a world's stored file: {"base": DIGEST, "world": DOCUMENT}. The document is the
 * one that GET gives while the world's map is unchanged; the digest names that map in
 * map_snapshots.h.
 */
#ifndef DAEMON_STORAGE_WORLD_RECORD_H
#define DAEMON_STORAGE_WORLD_RECORD_H

#include "base/buffer.h"
#include "registry/instance.h"
#include "registry/stored_world.h"
#include "storage/map_snapshots.h"

/* Writes the latest state, without holding up its ticks, and says which tick that was. */
bool world_record_write(buffer *out, stored_world *world, uint64_t *tick, error_info *failure);

/* The caller holds one reference. On failure it returns NULL and sets the error. */
stored_world *world_record_read(engine_instance *engine, map_snapshots *snapshots,
                                source_text contents, const char *name, error_info *failure);

#endif
