/* Indexes the entities of a world whose tick left that to the first query that needs it. */
#include "world/deferred_index.h"

struct sl_deferred_index {
    sl_shared shared;
    /* The world's table without its ended projectiles, or NULL if none has ended. */
    const sl_entity_table *table;
    sl_entity_set entity_set;
    sl_scene scene;
};

static bool has_senses(const sl_entity_table *table)
{
    bool found = false;
    for (size_t kind = 0; kind < SL_SENSE_KINDS; kind++) {
        found |= table->totals.senses[kind] > 0;
    }
    return found;
}

bool sl_may_defer_index(const sl_update *update)
{
    const sl_world *before = update->before;
    return update->tick->defer_index && before->history.seconds == 0 &&
           !has_senses(before->table) && !(update->world && has_senses(update->world->table));
}

static void release_table(void *object)
{
    sl_shared_release(((const sl_deferred_index *)object)->table);
}

/* Returns the entities that have not ended, and sets the index's ids. NULL fails the call. */
static const sl_entity *drop_ended(sl_context *context, const sl_world *world,
                                   sl_deferred_index *index)
{
    sl_indices ended = world->storage->ended;
    if (ended.count == 0) {
        index->entity_set.ids = world->table->ids;
        return world->entities;
    }
    sl_entity_table *table = sl_entity_table_without(context, world->table, ended);
    index->table = table;
    if (!table || !sl_entity_table_index(context, table, world->table, ended)) {
        return NULL;
    }
    index->entity_set.ids = table->ids;
    sl_entity *entities =
        sl_allocate(context, &index->shared.arena, table->count, sizeof *entities);
    if (entities) {
        sl_copy_without(entities, world->entities, world->table->count, sizeof *entities, ended);
    }
    return entities;
}

static sl_deferred_index *build(sl_context *context, const sl_world *world)
{
    size_t count = sl_member_count(world);
    sl_deferred_index *index = sl_shared_create(context, sl_meter_of(world->storage), sizeof *index,
                                                sl_index_room(count), release_table);
    const sl_entity *entities = index ? drop_ended(context, world, index) : NULL;
    if (!entities ||
        !sl_entity_set_index(context, &index->shared.arena, &index->entity_set, entities, count)) {
        sl_shared_release(index);
        return NULL;
    }
    index->scene = world->scene;
    index->scene.entities = &index->entity_set;
    return index;
}

const sl_scene *sl_indexed_scene(sl_context *context, const sl_world *world)
{
    sl_world_storage *storage = world->storage;
    if (!storage->is_index_deferred) {
        return &world->scene;
    }
    sl_deferred_index *kept = atomic_load(&storage->deferred_index);
    if (kept) {
        return &kept->scene;
    }
    /* No thread waits for another. Each builds an index, and the first to finish keeps its own. */
    sl_deferred_index *built = build(context, world);
    if (built && !atomic_compare_exchange_strong(&storage->deferred_index, &kept, built)) {
        sl_shared_release(built);
        return &kept->scene;
    }
    return built ? &built->scene : NULL;
}

size_t sl_deferred_index_bytes(const sl_world_storage *storage)
{
    const sl_deferred_index *index = atomic_load(&storage->deferred_index);
    return index ? sl_shared_bytes(index) + sl_shared_bytes(index->table) : 0;
}

sl_status sl_world_indexed_scene(sl_context *context, const sl_world *world, const sl_scene **scene)
{
    sl_arena_mark mark = sl_begin(context);
    *scene = sl_indexed_scene(context, world);
    return sl_end(context, mark);
}
