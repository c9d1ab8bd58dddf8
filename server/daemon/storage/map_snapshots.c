/* Saves and loads maps by their digests, and removes the snapshots that are no longer needed. */
#include "storage/map_snapshots.h"

#include <gnutls/crypto.h>
#include <stdio.h>
#include <stdlib.h>

#include "registry/stored_world.h"
#include "storage/map_record.h"

struct map_snapshot {
    map_snapshot *next;
    char digest[MAP_DIGEST_SIZE];
    stored_map *map; /* only while loading */
    bool is_wanted;  /* only while collecting */
};

/* If a name is given, the snapshot must have been loaded under that name. */
static map_snapshot *find(const map_snapshots *self, const char *digest, const char *name)
{
    for (map_snapshot *known = self->known; known; known = known->next) {
        if (strcmp(known->digest, digest) == 0 &&
            (!name || (known->map && strcmp(known->map->entry.name, name) == 0))) {
            return known;
        }
    }
    return NULL;
}

static map_snapshot *add(map_snapshots *self, const char *digest, error_info *failure)
{
    map_snapshot *added = calloc(1, sizeof *added);
    if (!added) {
        error_out_of_memory(failure);
        return NULL;
    }
    snprintf(added->digest, sizeof added->digest, "%s", digest);
    added->next = self->known;
    self->known = added;
    return added;
}

/* Leaves the map's record in `text`, and sets the digest if that is still to do. */
static bool write_and_digest(stored_map *map, buffer *text, error_info *failure)
{
    if (!map_record_write_walls(text, map->map, failure)) {
        return false;
    }
    if (map->digest[0]) {
        return true;
    }
    unsigned char hash[MAP_DIGEST_SIZE / 2];
    if (gnutls_hash_fast(GNUTLS_DIG_SHA256, text->data, text->length, hash) != 0) {
        return error_out_of_memory(failure);
    }
    for (size_t i = 0; i < sizeof hash; i++) {
        snprintf(&map->digest[2 * i], sizeof "ff", "%02x", hash[i]);
    }
    return true;
}

/* A world's file is useless without its snapshot, so one that the disk has not confirmed fails. */
static bool write_base(map_snapshots *self, const char *digest, const buffer *text,
                       error_info *failure)
{
    change_outcome outcome =
        disk_write(self->disk, SHELF_BASES, digest, text->data, text->length, failure);
    if (outcome == CHANGE_UNSTORED) {
        error_set(
            failure, ERROR_STORAGE,
            "cannot sync the world's map in the daemon's --data folder; the old version is kept");
    }
    return outcome == CHANGE_STORED && add(self, digest, failure);
}

bool map_snapshots_keep(map_snapshots *self, stored_map *map, error_info *failure)
{
    if (find(self, map->digest, NULL)) {
        return true;
    }
    buffer text = {.budget = map->budget};
    bool kept = write_and_digest(map, &text, failure) &&
                (find(self, map->digest, NULL) || write_base(self, map->digest, &text, failure));
    buffer_free(&text);
    return kept;
}

/* A new reference to the registry's map of this name, if it has this digest. */
static stored_map *find_unchanged(map_snapshots *self, const char *digest, const char *name)
{
    error_info ignored;
    stored_map *map = stored_map_find(&self->engine->maps, name, &ignored);
    if (map && !map->digest[0]) {
        buffer text = {.budget = map->budget};
        write_and_digest(map, &text, &ignored);
        buffer_free(&text);
    }
    if (map && strcmp(map->digest, digest) != 0) {
        entry_release(&map->entry);
        return NULL;
    }
    return map;
}

typedef struct base_reading {
    engine_instance *engine;
    const char *name;
    stored_map *map;
} base_reading;

static bool read_unless_at_hand(void *subject, const char *digest, const char *contents,
                                size_t length, error_info *failure)
{
    base_reading *in = subject;
    if (!in->map) {
        in->map = map_record_read(in->engine, source_of(contents, length), in->name, failure);
    }
    if (in->map) {
        snprintf(in->map->digest, sizeof in->map->digest, "%s", digest);
    }
    return in->map != NULL;
}

stored_map *map_snapshots_load(map_snapshots *self, const char *digest, const char *name,
                               error_info *failure)
{
    map_snapshot *known = find(self, digest, name);
    if (known) {
        return known->map;
    }
    /* The file is checked even when it is not needed, since only now can it still be repaired. */
    base_reading in = {self->engine, name, find_unchanged(self, digest, name)};
    bool is_whole = disk_load(self->disk, SHELF_BASES, digest, read_unless_at_hand, &in);
    if (!in.map) {
        error_set(failure, ERROR_STORAGE, "the copy of its map \"%s\" did not load", name);
        return NULL;
    }
    known =
        is_whole || map_snapshots_keep(self, in.map, failure) ? add(self, digest, failure) : NULL;
    if (!known) {
        entry_release(&in.map->entry);
        return NULL;
    }
    known->map = in.map;
    return known->map;
}

void map_snapshots_finish_loading(map_snapshots *self)
{
    for (map_snapshot *known = self->known; known; known = known->next) {
        entry_release(known->map ? &known->map->entry : NULL);
        known->map = NULL;
    }
}

static void want_map(registry_entry *entry, void *self)
{
    map_snapshot *known = find(self, ((stored_map *)entry)->digest, NULL);
    if (known) {
        known->is_wanted = true;
    }
}

static void want_map_of_world(registry_entry *entry, void *self)
{
    stored_map *map = ((stored_world *)entry)->map;
    if (map) {
        want_map(&map->entry, self);
    }
}

static void forget_unwanted(map_snapshots *self)
{
    for (map_snapshot **link = &self->known; *link;) {
        map_snapshot *known = *link;
        if (known->is_wanted) {
            known->is_wanted = false;
            link = &known->next;
        } else {
            *link = known->next;
            free(known);
        }
    }
}

static void remove_if_unknown(void *subject, const char *digest)
{
    map_snapshots *self = subject;
    error_info ignored; /* it has been logged, and the next collection tries again */
    if (!find(self, digest, NULL)) {
        disk_discard(self->disk, SHELF_BASES, digest, &ignored);
    }
}

void map_snapshots_collect(map_snapshots *self, registry *worlds)
{
    error_info ignored;
    registry_visit(&self->engine->maps, want_map, self);
    registry_visit(worlds, want_map_of_world, self);
    forget_unwanted(self);
    disk_list(self->disk, SHELF_BASES, remove_if_unknown, self, &ignored);
}

void map_snapshots_free(map_snapshots *self)
{
    map_snapshots_finish_loading(self);
    forget_unwanted(self);
}
