/* Sorts walls into fixed and loose, and keeps each roadmap cached while its atlas is built. */
#include "navigation/roadmap.h"

#include <sightline/navigation.h>

enum {
    MAX_DOOR_EDGES = 4,
    /* If more than one edge in this many looks like a door's, then ids say nothing about doors. */
    EDGES_PER_DOOR_EDGE = 4,
    FEW_DOOR_EDGES = 256,
    /* An atlas that passes either limit is given up, and tried again after so many searches. */
    MAX_ATLAS_WORK = 1 << 28,
    MAX_ATLAS_BYTES = 256 << 20,
    SEARCHES_BEFORE_RETRY = 4096,
    /* A search adds at most 2 to this power times its own work. */
    MAX_EAGERNESS = 6,
};

typedef struct roadmap_key {
    unsigned channel;
    double radius;
    sl_indices omitted;
} roadmap_key;

static bool has_key(const void *object, const void *wanted)
{
    const sl_roadmap *roadmap = object;
    const roadmap_key *key = wanted;
    return roadmap->channel == key->channel && roadmap->fixed.radius == key->radius;
}

static void release_parts(void *object)
{
    sl_roadmap *roadmap = object;
    sl_shared_release(roadmap->atlas);
    sl_cache_clear(&roadmap->revisions);
    sl_cache_clear(&roadmap->draft_revision);
}

/* A game names the walls that it means to open. A wrong guess here costs only time. */
static bool looks_like_door(const sl_wall *wall, uint32_t slot)
{
    return !sl_id_equal(wall->id, sl_id_number(slot)) && wall->shape.kind != SL_CIRCLE &&
           sl_shape_edge_count(&wall->shape) <= MAX_DOOR_EDGES;
}

static void count_doors(sl_roadmap *roadmap, const sl_wall_group *group)
{
    const sl_wall_set *set = group->set;
    size_t guessed = 0;
    size_t marked = 0;
    for (uint32_t i = 0; i < set->count; i++) {
        size_t edges = sl_shape_edge_count(&set->walls[i].shape);
        guessed += looks_like_door(&set->walls[i], group->first_slot + i) ? edges : 0;
        marked += set->is_door[i] ? edges : 0;
    }
    size_t most = set->grid.edges.count / EDGES_PER_DOOR_EDGE;
    roadmap->has_guessed_doors = guessed <= most;
    roadmap->has_marked_doors = marked <= most + FEW_DOOR_EDGES;
}

static bool is_loose(const sl_roadmap *roadmap, const sl_wall_group *group, uint32_t slot)
{
    uint32_t index = slot - group->first_slot;
    const sl_wall *wall = &group->set->walls[index];
    return wall->one_way || (roadmap->has_guessed_doors && looks_like_door(wall, slot)) ||
           (roadmap->has_marked_doors && group->set->is_door[index]);
}

bool sl_roadmap_fixes(const sl_roadmap *roadmap, const sl_wall_group *group, uint32_t slot)
{
    const sl_wall *wall = &group->set->walls[slot - group->first_slot];
    return !wall->open && (wall->blocks & roadmap->channel) && !is_loose(roadmap, group, slot) &&
           !sl_sorted_indices_have(roadmap->omitted, slot);
}

static void build_trees(sl_context *context, sl_roadmap *roadmap, const sl_scene *scene,
                        const sl_wall_group *only, double radius)
{
    sl_edge_pointers fixed = {0};
    sl_edge_pointers loose = {0};
    for (uint32_t g = 0; g < scene->group_count; g++) {
        sl_edges edges = scene->groups[g].set->grid.edges;
        if ((only && only != &scene->groups[g]) || !sl_spend(context, edges.count)) {
            continue;
        }
        for (size_t i = 0; i < edges.count; i++) {
            const sl_edge *edge = &edges.items[i];
            if (only ? (edge->blocks & roadmap->channel) &&
                           !sl_sorted_indices_have(roadmap->omitted, edge->owner)
                     : sl_edge_blocks(scene, edge, roadmap->channel)) {
                sl_edge_pointers *list =
                    is_loose(roadmap, &scene->groups[g], edge->owner) ? &loose : &fixed;
                SL_PUSH(context, list, edge);
            }
        }
    }
    roadmap->fixed = sl_build_wall_tree(context, &roadmap->shared.arena, fixed, radius);
    roadmap->loose = sl_build_wall_tree(context, &roadmap->shared.arena, loose, radius);
    if (only) {
        sl_add_tree_grid(context, &roadmap->shared.arena, &roadmap->fixed);
    }
}

static sl_roadmap *create(sl_context *context, sl_meter meter, const sl_scene *scene,
                          const sl_wall_group *group, roadmap_key key)
{
    sl_roadmap *roadmap = sl_shared_create(context, meter, sizeof *roadmap, 0, release_parts);
    if (!roadmap) {
        return NULL;
    }
    roadmap->channel = key.channel;
    roadmap->omitted.items = sl_duplicate(context, &roadmap->shared.arena, key.omitted.items,
                                          key.omitted.count, sizeof(uint32_t));
    roadmap->omitted.count = roadmap->omitted.items ? key.omitted.count : 0;
    if (group) {
        count_doors(roadmap, group);
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    build_trees(context, roadmap, scene, group, key.radius);
    sl_arena_rewind(&context->scratch, mark);
    if (sl_failed(context)) {
        sl_shared_release(roadmap);
        return NULL;
    }
    return roadmap;
}

/* What is kept only saves time, so a failure to make it is no failure of the call. */
static void forgive_failure(sl_context *context)
{
    context->status = SL_OK;
    context->error = (sl_error){.status = SL_OK};
}

sl_roadmap *sl_open_roadmap(sl_context *context, const sl_scene *scene, const sl_wall_group *group,
                            unsigned channel, double radius)
{
    roadmap_key key = {.channel = channel, .radius = radius};
    if (group) {
        sl_roadmap *roadmap = sl_cache_find(group->set->roadmaps, has_key, &key);
        if (roadmap) {
            return roadmap;
        }
        roadmap = create(context, (sl_meter){.budget = context->cache_budget}, scene, group, key);
        if (roadmap) {
            sl_cache_add(group->set->roadmaps, roadmap, has_key, &key);
            return roadmap;
        }
        if (context->status != SL_NO_MEMORY) {
            return NULL;
        }
        forgive_failure(context);
    }
    sl_roadmap *roadmap = create(context, context->scratch.meter, scene, group, key);
    if (roadmap) {
        atomic_store(&roadmap->is_busy, true); /* so that it never gets an atlas */
    }
    return roadmap;
}

sl_roadmap *sl_create_revision(sl_context *context, const sl_roadmap *roadmap,
                               const sl_scene *scene, const sl_wall_group *group,
                               sl_indices omitted)
{
    roadmap_key key = {roadmap->channel, roadmap->fixed.radius, omitted};
    uint64_t kept = context->work_left - context->work_left / 4;
    context->work_left -= kept;
    sl_roadmap *revision = create(context, sl_meter_of(roadmap), scene, group, key);
    context->work_left += kept;
    forgive_failure(context);
    return revision;
}

/* A step may run past the allowance, but one that is known to be long must fit in `most`. */
static void build_atlas(sl_context *context, sl_roadmap *roadmap, uint64_t allowance, uint64_t most)
{
    uint64_t before = MAX_ATLAS_WORK - roadmap->work_done;
    uint64_t callers = context->work_left;
    context->work_left = before;
    if (!roadmap->atlas) {
        roadmap->atlas = sl_atlas_create(context, sl_meter_of(roadmap), &roadmap->fixed);
    }
    sl_atlas *atlas = roadmap->atlas;
    while (!sl_failed(context) && atlas->stage != SL_ATLAS_FINISHED &&
           before - context->work_left < allowance && sl_atlas_step_work(atlas) <= most) {
        sl_atlas_step(context, atlas);
        if (sl_shared_bytes(atlas) + atlas->draft.bytes > MAX_ATLAS_BYTES) {
            sl_exceed_memory(context);
        }
    }
    uint64_t spent = before - context->work_left;
    context->work_left = callers - (spent < most ? spent : most);
    roadmap->work_done += spent;
    if (sl_failed(context)) {
        forgive_failure(context);
        sl_shared_release(atlas);
        roadmap->atlas = NULL;
        roadmap->work_done = 0;
        roadmap->uses = -SEARCHES_BEFORE_RETRY;
    } else if (atlas->stage == SL_ATLAS_FINISHED) {
        atomic_store_explicit(&roadmap->finished_atlas, atlas, memory_order_release);
    }
}

void sl_advance_roadmap(sl_context *context, sl_roadmap *roadmap, uint64_t search_work)
{
    if (sl_failed(context) || sl_roadmap_atlas(roadmap) || roadmap->fixed.piece_count == 0 ||
        atomic_exchange_explicit(&roadmap->is_busy, true, memory_order_acquire)) {
        return;
    }
    /* A radius that is used once costs nothing more. Most of the caller's work is left to it. */
    if (search_work == UINT64_MAX) {
        build_atlas(context, roadmap, context->work_left, context->work_left);
    } else if (roadmap->uses > 0) {
        uint64_t most = context->work_left / 4;
        uint64_t wanted = search_work << roadmap->uses;
        build_atlas(context, roadmap, wanted < most ? wanted : most, most);
    }
    roadmap->uses += roadmap->uses < MAX_EAGERNESS;
    atomic_store_explicit(&roadmap->is_busy, false, memory_order_release);
}

bool sl_advance_roadmap_by(sl_context *context, sl_roadmap *roadmap, uint64_t work)
{
    if (roadmap->fixed.piece_count == 0) {
        return true;
    }
    if (!sl_roadmap_atlas(roadmap) &&
        !atomic_exchange_explicit(&roadmap->is_busy, true, memory_order_acquire)) {
        uint64_t most = context->work_left / 4;
        if (roadmap->uses >= 0) {
            build_atlas(context, roadmap, work < most ? work : most, most);
        }
        roadmap->uses += roadmap->uses < 0;
        atomic_store_explicit(&roadmap->is_busy, false, memory_order_release);
    }
    return sl_roadmap_atlas(roadmap) != NULL;
}

void sl_map_mark_door(sl_map *map, sl_id id)
{
    uint32_t index = sl_id_table_find(&map->set.ids, id);
    if (index != SL_NOWHERE) {
        map->set.is_door[index] = true;
    }
}

void sl_context_set_cache_budget(sl_context *context, const sl_budget *budget)
{
    context->cache_budget = budget;
}

bool sl_map_drop_prepared(const sl_map *map)
{
    return sl_cache_clear(map->set.roadmaps);
}

bool sl_scene_drop_prepared(const sl_scene *scene)
{
    bool had_any = false;
    for (uint32_t i = 0; i < scene->group_count; i++) {
        had_any |= sl_cache_clear(scene->groups[i].set->roadmaps);
    }
    return had_any;
}
