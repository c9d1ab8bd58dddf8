#include "api/storage.h"

#include <stdlib.h>

#include "api/service.h"
#include "base/memory.h"
#include "store/disk.h"
#include "store/map_record.h"

struct storage {
    api_service *service;
    data_disk *disk;
};

static bool save_map(void *owner, registry_entry *entry, problem *failure)
{
    storage *self = owner;
    buffer text = {0};
    bool saved = map_record_write(&text, ((stored_map *)entry)->map, failure) &&
                 disk_write(self->disk, SHELF_MAPS, entry->name, text.data, text.length, failure);
    buffer_free(&text);
    return saved;
}

static bool forget_map(void *owner, const char *name, problem *failure)
{
    storage *self = owner;
    return disk_remove(self->disk, SHELF_MAPS, name, failure);
}

static bool restore_map(void *owner, const char *name, const char *contents, size_t length,
                        problem *failure)
{
    api_service *service = ((storage *)owner)->service;
    if (!name_check(name, strlen(name), failure)) {
        return false;
    }
    stored_map *stored =
        map_record_read(source_of(contents, length), name, &service->limits, failure);
    if (!stored) {
        return false;
    }
    bool replaced = false;
    bool restored = registry_put(&service->maps, &stored->entry, &replaced, failure);
    entry_release(&stored->entry);
    return restored;
}

static void load_map(void *owner, const char *name)
{
    storage *self = owner;
    disk_load(self->disk, SHELF_MAPS, name, restore_map, self);
}

/* What fitted when it was stored must load in any order, so loading may use the memory that is
 * otherwise left for connections and the allocator. */
static bool load_everything(storage *self, problem *failure)
{
    size_t limit = self->service->limits.memory_bytes;
    memory_set_limit(2 * limit);
    bool listed = disk_list(self->disk, SHELF_MAPS, load_map, self, failure);
    memory_set_limit(limit);
    return listed;
}

bool api_service_open_data(api_service *service, const char *folder, problem *failure)
{
    storage *self = service->storage = malloc(sizeof *self);
    if (!self) {
        return problem_out_of_memory(failure);
    }
    *self = (storage){.service = service, .disk = disk_open(folder, failure)};
    if (!self->disk || !load_everything(self, failure)) {
        return false;
    }
    service->maps.keeper = (registry_keeper){save_map, forget_map, self};
    return true;
}

void storage_close(storage *self)
{
    if (self) {
        disk_close(self->disk);
        free(self);
    }
}
