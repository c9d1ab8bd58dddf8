/* Creates, trims, describes and frees worlds. tick.c makes one world from another. */
#include "geometry/check.h"
#include "index/entity_grid_build.h"
#include "world/history.h"
#include "world/projectile/roster.h"
#include "world/storage.h"
#include "world/wall_edits.h"

/* For an index's fixed parts. A guess of room that is too low costs one more allocation. */
enum { INDEX_FIXED_ROOM = 768 };

size_t sl_index_room(size_t count)
{
    return INDEX_FIXED_ROOM + count * SL_GRID_BYTES_PER_DISC;
}

static void release_parts(void *object)
{
    sl_world *world = object;
    sl_history_release(&world->history);
    sl_shared_release(world->storage);
    sl_shared_release(world->table);
    sl_shared_release(world->overlay);
}

sl_world *sl_world_allocate(sl_context *context, sl_meter meter, sl_world_size size,
                            const sl_world *before)
{
    size_t count = size.entities;
    if (count > UINT32_MAX / 8) {
        sl_fail(context, SL_TOO_EXPENSIVE, "there are too many entities");
    }
    if (!sl_spend(context, 16 + 4 * count)) {
        return NULL;
    }
    size_t room = sl_room_for(count, sizeof(sl_entity));
    room += sl_room_for(size.projectiles, sizeof(sl_roster_entry));
    room += size.has_index ? sl_index_room(count) + count * sizeof(sl_set) : 0;
    sl_world *world = sl_shared_create(context, meter, sizeof *world, 0, release_parts);
    if (!world) {
        return NULL;
    }
    world->storage = sl_storage_create(context, meter, room, before ? before->storage : NULL);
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

/* Giving the layers bits costs about as much as this many viewers' filters would. */
enum { VIEWERS_FOR_LAYER_BITS = 4 };

bool sl_world_index(sl_context *context, sl_world *world)
{
    world->scene = world->overlay->scene;
    if (world->storage->is_index_deferred) {
        return true;
    }
    world->entity_set.ids = world->table->ids;
    world->scene.entities = &world->entity_set;
    sl_arena *arena = &world->storage->shared.arena;
    const size_t *senses = world->table->totals.senses;
    if (senses[SL_WATCH] + senses[SL_CULL] >= VIEWERS_FOR_LAYER_BITS) {
        world->entity_set.layers = sl_allocate_zeroed(context, arena, 1, sizeof(sl_layer_table));
    }
    return sl_entity_set_index(context, arena, &world->entity_set, world->entities,
                               world->table->count);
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
           sl_roster_create(context, world);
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
    const sl_world_size size = {.entities = setup->member_count, .has_index = true};
    *world = sl_world_allocate(context, (sl_meter){setup->budget, setup->meter}, size, NULL);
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
        copy->roster = world->roster;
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
    return sl_shared_bytes(world) + sl_storage_bytes(world->storage) +
           sl_overlay_bytes(world->overlay, NULL) + sl_entity_table_bytes(world->table) +
           sl_history_bytes(&world->history);
}

sl_world_summary sl_world_summarize(const sl_world *world)
{
    return (sl_world_summary){
        .tick = world->tick,
        .time = world->time,
        .history = world->history.seconds,
        .member_count = sl_member_count(world),
        .wall_count = sl_overlay_wall_count(world->overlay),
        .own_edge_count = sl_overlay_own_edge_count(world->overlay),
        .bytes = bytes_of(world),
        .history_bytes = world->history.past_bytes,
    };
}

/* The row of the member with this number, when the ended projectiles are not counted. */
static uint32_t row_of_member(const sl_world *world, size_t number)
{
    const sl_indices *ended = &world->storage->ended;
    size_t skipped = 0;
    for (size_t high = ended->count; skipped < high;) {
        size_t middle = skipped + (high - skipped) / 2;
        if (ended->items[middle] - middle <= number) {
            skipped = middle + 1;
        } else {
            high = middle;
        }
    }
    return (uint32_t)(number + skipped);
}

sl_member sl_world_member(const sl_world *world, size_t index)
{
    uint32_t row = row_of_member(world, index);
    sl_member member = world->table->rows[row].config->member;
    member.entity = world->entities[row];
    if (member.projectile) {
        member.projectile_state = sl_roster_find(&world->roster, row)->state;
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
