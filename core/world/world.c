/* Creates, trims, describes and frees worlds. tick.c makes one world from another. */
#include "geometry/check.h"
#include "index/entity_grid_build.h"
#include "world/history.h"
#include "world/projectile/projectiles.h"
#include "world/wall_edits.h"

/* What the entity index and a few sets take. A guess that is too low costs one more allocation. */
enum { SPARE_ROOM = 768, SPARE_ROOM_PER_ENTITY = SL_GRID_BYTES_PER_DISC + sizeof(sl_set) };

static void release_storage(void *object)
{
    sl_world_storage *storage = object;
    for (size_t kind = 0; kind < SL_SENSE_KINDS; kind++) {
        for (size_t i = 0; i < storage->sets[kind].arena_count; i++) {
            sl_arena_clear(&storage->sets[kind].arenas[i], 0);
        }
    }
}

static void release_parts(void *object)
{
    sl_world *world = object;
    sl_history_release(&world->history);
    sl_shared_release(world->storage);
    sl_shared_release(world->table);
    sl_shared_release(world->overlay);
}

sl_world *sl_world_allocate(sl_context *context, sl_meter meter, size_t count)
{
    if (count > UINT32_MAX / 8) {
        sl_fail(context, SL_TOO_EXPENSIVE, "there are too many entities");
    }
    if (!sl_spend(context, 16 + 4 * count)) {
        return NULL;
    }
    size_t room = SPARE_ROOM + count * (sizeof(sl_entity) + SPARE_ROOM_PER_ENTITY);
    sl_world *world = sl_shared_create(context, meter, sizeof *world, 0, release_parts);
    if (!world) {
        return NULL;
    }
    world->storage =
        sl_shared_create(context, meter, sizeof *world->storage, room, release_storage);
    if (world->storage) {
        world->entities =
            sl_allocate(context, &world->storage->shared.arena, count, sizeof(sl_entity));
    }
    if (!world->entities) {
        sl_shared_release(world);
        return NULL;
    }
    return world;
}

bool sl_world_index(sl_context *context, sl_world *world)
{
    world->entity_set.ids = world->table->ids;
    world->scene = world->overlay->scene;
    world->scene.entities = &world->entity_set;
    return sl_entity_set_index(context, &world->storage->shared.arena, &world->entity_set,
                               world->entities, world->table->count);
}

static bool add_entities(sl_context *context, sl_world *world, const sl_world_setup *setup)
{
    sl_entity_table *table = sl_entity_table_create(
        context, (sl_meter){setup->budget, setup->meter}, setup->member_count);
    world->table = table;
    for (uint32_t i = 0; table && i < setup->member_count; i++) {
        sl_member member = setup->members[i];
        if (member.entity.id.kind == SL_ID_NONE) {
            member.entity.id = sl_id_number(i);
        }
        if (!sl_entity_table_set(context, table, i, &member)) {
            return sl_blame(context, "entities", i);
        }
        world->entities[i] = table->rows[i].config->member.entity;
    }
    return table && sl_entity_table_index(context, table, NULL, (sl_indices){0}) &&
           sl_set_up_projectiles(context, world);
}

static bool set_up(sl_context *context, sl_world *world, const sl_world_setup *setup)
{
    if (!sl_check_number(context, "time", setup->time) ||
        !sl_check_amount(context, "history", setup->history)) {
        return false;
    }
    world->tick = setup->tick;
    world->time = setup->time;
    world->overlay = sl_overlay_for_setup(context, setup);
    return world->overlay && add_entities(context, world, setup) &&
           sl_world_index(context, world) && sl_history_begin(context, world, setup);
}

sl_status sl_world_create(sl_context *context, const sl_world_setup *setup, sl_world **world)
{
    sl_arena_mark mark = sl_begin(context);
    *world =
        sl_world_allocate(context, (sl_meter){setup->budget, setup->meter}, setup->member_count);
    if (*world && !set_up(context, *world, setup)) {
        sl_shared_release(*world);
        *world = NULL;
    }
    return sl_end(context, mark);
}

sl_status sl_world_trim_history(sl_context *context, const sl_world *world, size_t bytes,
                                sl_world **trimmed)
{
    sl_arena_mark mark = sl_begin(context);
    /* The copy is small, and has no meter, because it is most needed when the meter refuses. */
    sl_world *copy = sl_shared_create(context, (sl_meter){0}, sizeof *copy, 0, release_parts);
    if (copy) {
        copy->tick = world->tick;
        copy->time = world->time;
        copy->has_ticked = world->has_ticked;
        copy->overlay = sl_shared_retain(world->overlay);
        copy->table = sl_shared_retain(world->table);
        copy->storage = sl_shared_retain(world->storage);
        copy->entities = world->entities;
        copy->projectile_states = world->projectile_states;
        copy->entity_set = world->entity_set;
        copy->scene = world->scene;
        copy->scene.entities = &copy->entity_set;
    }
    if (copy && !sl_history_trim(context, copy, &world->history, bytes)) {
        sl_shared_release(copy);
        copy = NULL;
    }
    *trimmed = copy;
    return sl_end(context, mark);
}

sl_world *sl_world_retain(sl_world *world)
{
    return sl_shared_retain(world);
}

void sl_world_release(sl_world *world)
{
    sl_shared_release(world);
}

const sl_scene *sl_world_scene(const sl_world *world)
{
    return &world->scene;
}

static size_t bytes_of(const sl_world *world)
{
    size_t bytes = sl_shared_bytes(world) + sl_shared_bytes(world->storage) +
                   sl_overlay_bytes(world->overlay, NULL) + sl_entity_table_bytes(world->table) +
                   sl_history_bytes(&world->history);
    for (size_t kind = 0; kind < SL_SENSE_KINDS; kind++) {
        for (size_t i = 0; i < world->storage->sets[kind].arena_count; i++) {
            bytes += world->storage->sets[kind].arenas[i].bytes;
        }
    }
    return bytes;
}

sl_world_summary sl_world_summarize(const sl_world *world)
{
    return (sl_world_summary){
        .tick = world->tick,
        .time = world->time,
        .history = world->history.seconds,
        .member_count = world->table->count,
        .wall_count = sl_overlay_wall_count(world->overlay),
        .own_edge_count = sl_overlay_own_edge_count(world->overlay),
        .bytes = bytes_of(world),
        .history_bytes = world->history.past_bytes,
    };
}

sl_member sl_world_member(const sl_world *world, size_t index)
{
    sl_member member = world->table->rows[index].config->member;
    member.entity = world->entities[index];
    if (member.projectile) {
        member.projectile_state = world->projectile_states[index];
    }
    return member;
}

const sl_wall *sl_world_wall(const sl_world *world, sl_id id)
{
    uint32_t slot = sl_overlay_find(world->overlay, id);
    return slot == SL_NOWHERE ? NULL : sl_scene_wall(&world->scene, slot);
}

bool sl_world_fits_map(const sl_world *world, const sl_map *map)
{
    const sl_map *own = world->overlay->map;
    bool fits = own && own->set.count == map->set.count;
    for (uint32_t i = 0; fits && own != map && i < map->set.count; i++) {
        fits = sl_wall_equal(&own->set.walls[i], &map->set.walls[i]);
    }
    return fits;
}

sl_status sl_world_walls(sl_context *context, const sl_world *world, bool on_map,
                         sl_wall_list *walls, sl_id_list *removed)
{
    sl_arena_mark mark = sl_begin(context);
    sl_overlay_list(context, world->overlay, on_map, walls, removed);
    return sl_end(context, mark);
}
