/* Allocates, measures and frees a world's storage, and passes large blocks from tick to tick. */
#include "world/storage.h"

#include "world/deferred_index.h"
#include "world/tasks.h"

enum {
    /* Allocators reuse smaller blocks by themselves. */
    LEAST_BLOCK_BYTES = 6 * 1024 * 1024,
    /* A new block is larger than needed by its size over this, so that a growing world fits. */
    SLACK_DIVISOR = 16,
};

static void release_parts(void *object)
{
    sl_world_storage *storage = object;
    for (size_t kind = 0; kind < SL_SENSE_KINDS; kind++) {
        sl_task_arenas_release(&storage->sets[kind].arenas);
    }
    sl_shared_release(storage->wall_graph);
    sl_task_arenas_release(&storage->flight_arenas);
    sl_shared_release(atomic_load(&storage->deferred_index));
    sl_shared_release(atomic_load(&storage->spare_block));
    sl_shared_release(storage->block);
}

/* Nothing can take a new reference to a spare, except through a world that already holds one. */
static bool can_reuse(const sl_shared *spare, size_t room)
{
    size_t capacity = (size_t)(spare->arena.end - spare->arena.next);
    return atomic_load(&spare->references) == 1 && room <= capacity &&
           capacity - room <= 2 * (room / SLACK_DIVISOR);
}

static sl_shared *take_block(sl_context *context, sl_meter meter, size_t room,
                             sl_world_storage *before)
{
    sl_shared *spare = before ? atomic_exchange(&before->spare_block, NULL) : NULL;
    if (spare && can_reuse(spare, room)) {
        return spare;
    }
    sl_shared_release(spare);
    return sl_shared_create(context, meter, sizeof *spare, room + room / SLACK_DIVISOR, NULL);
}

sl_world_storage *sl_storage_create(sl_context *context, sl_meter meter, size_t room,
                                    sl_world_storage *before)
{
    bool is_large = room >= LEAST_BLOCK_BYTES && room <= context->memory_limit / 2;
    sl_world_storage *storage =
        sl_shared_create(context, meter, sizeof *storage, is_large ? 0 : room, release_parts);
    if (!storage || !is_large) {
        return storage;
    }
    storage->block = take_block(context, meter, room, before);
    if (!storage->block) {
        sl_shared_release(storage);
        return NULL;
    }
    storage->shared.arena.next = storage->block->arena.next;
    storage->shared.arena.end = storage->block->arena.end;
    if (before) {
        storage->spare_bytes = sl_shared_bytes(before->block);
        atomic_store(&storage->spare_block, sl_shared_retain(before->block));
    }
    return storage;
}

static size_t spare_bytes(const sl_world_storage *storage)
{
    return atomic_load(&storage->spare_block) ? storage->spare_bytes : 0;
}

size_t sl_storage_bytes(const sl_world_storage *storage)
{
    size_t bytes = sl_shared_bytes(storage) + sl_shared_bytes(storage->block) +
                   sl_task_arenas_bytes(&storage->flight_arenas) + sl_deferred_index_bytes(storage);
    for (size_t kind = 0; kind < SL_SENSE_KINDS; kind++) {
        bytes += sl_task_arenas_bytes(&storage->sets[kind].arenas);
    }
    return bytes + sl_shared_bytes(storage->wall_graph) + spare_bytes(storage);
}

size_t sl_world_spare_bytes(const sl_world *world)
{
    return spare_bytes(world->storage);
}

bool sl_world_drop_spare(const sl_world *world)
{
    sl_shared *spare = atomic_exchange(&world->storage->spare_block, NULL);
    bool had_spare = spare != NULL;
    sl_shared_release(spare);
    return had_spare;
}
