/* Keeps the groups of a world's walls: hides replaced walls, adds new ones and merges groups. */
#include "world/overlay.h"

#include <assert.h>

enum {
    /* A group that is not this many times larger than the new walls is merged with them. Up to 2^32
     * edges then need fewer than SL_MAX_WALL_GROUPS groups. */
    GROUP_RATIO = 8,
    /*
     * A group with fewer edges than this is always merged, since that is cheaper than searching it
     * in every query.
     */
    SMALL_GROUP_EDGES = 32,
    /*
     * Removed walls leave gaps in the ranks. Past this rank the gaps are closed, so that ranks stay
     * below 2^31.
     */
    RANK_LIMIT = 1 << 30,
};

typedef struct shared_walls {
    sl_shared shared;
    sl_wall_set set;
} shared_walls;

typedef struct shared_bits {
    sl_shared shared;
    uint64_t *bits;
} shared_bits;

static void release_group(const sl_group_storage *storage)
{
    sl_shared_release(storage->walls);
    sl_shared_release(storage->hidden_bits);
}

static void release_parts(void *object)
{
    sl_overlay *overlay = object;
    sl_map_release(overlay->map);
    for (uint32_t i = 0; i < overlay->scene.group_count; i++) {
        release_group(&overlay->storage[i]);
    }
}

/* Takes over the reference to the object. */
static void push_group(sl_overlay *overlay, const sl_wall_set *set, const void *object,
                       const uint32_t *ranks)
{
    uint32_t index = overlay->scene.group_count;
    assert(index < SL_MAX_WALL_GROUPS);
    overlay->groups[index] = sl_group_of_set(set, overlay->scene.slot_count);
    overlay->groups[index].ranks = ranks;
    overlay->storage[index] = (sl_group_storage){
        .walls = object, .live_walls = set->count, .live_edges = set->grid.edges.count};
    overlay->scene = sl_scene_of_groups(overlay->groups, index + 1);
}

static void drop_roadmaps(void *object)
{
    sl_cache_clear(((shared_walls *)object)->set.roadmaps);
}

static shared_walls *index_walls(sl_context *context, sl_meter meter, const sl_wall *walls,
                                 size_t count, uint32_t first_slot)
{
    shared_walls *object = sl_shared_create(context, meter, sizeof *object, 0, drop_roadmaps);
    if (object && !sl_wall_set_build(context, &object->shared.arena, &object->set, walls, count,
                                     first_slot, true)) {
        sl_shared_release(object);
        return NULL;
    }
    return object;
}

sl_overlay *sl_overlay_of_base(sl_context *context, sl_meter meter, sl_map *map,
                               const sl_wall *walls, size_t count)
{
    sl_overlay *overlay = sl_shared_create(context, meter, sizeof *overlay, 0, release_parts);
    if (!overlay) {
        return NULL;
    }
    overlay->map = sl_map_retain(map);
    if (map || count == 0) {
        push_group(overlay, map ? &map->set : &SL_NO_WALLS, NULL, NULL);
    } else {
        const shared_walls *object = index_walls(context, meter, walls, count, 0);
        if (!object) {
            sl_shared_release(overlay);
            return NULL;
        }
        push_group(overlay, &object->set, object, NULL);
    }
    overlay->next_rank = overlay->scene.slot_count;
    return overlay;
}

sl_overlay *sl_overlay_copy(sl_context *context, const sl_overlay *overlay)
{
    sl_overlay *copy =
        sl_shared_create(context, sl_meter_of(overlay), sizeof *copy, 0, release_parts);
    if (!copy) {
        return NULL;
    }
    copy->map = sl_map_retain(overlay->map);
    copy->next_rank = overlay->next_rank;
    for (uint32_t i = 0; i < overlay->scene.group_count; i++) {
        copy->groups[i] = overlay->groups[i];
        copy->storage[i] = overlay->storage[i];
        sl_shared_retain(copy->storage[i].walls);
        sl_shared_retain(copy->storage[i].hidden_bits);
    }
    copy->scene = sl_scene_of_groups(copy->groups, overlay->scene.group_count);
    return copy;
}

/* Gives the group a copy of its mask that no other overlay shares. */
static bool copy_mask(sl_context *context, sl_overlay *overlay, size_t index)
{
    sl_wall_group *group = &overlay->groups[index];
    size_t words = ((size_t)group->set->count + 63) / 64;
    shared_bits *object = sl_shared_create(context, sl_meter_of(overlay), sizeof *object,
                                           sl_room_for(words, sizeof(uint64_t)), NULL);
    if (!object) {
        return false;
    }
    sl_arena *arena = &object->shared.arena;
    object->bits = group->masked
                       ? sl_duplicate(context, arena, group->masked, words, sizeof(uint64_t))
                       : sl_allocate_zeroed(context, arena, words, sizeof(uint64_t));
    sl_shared_release(overlay->storage[index].hidden_bits);
    overlay->storage[index].hidden_bits = object;
    group->masked = object->bits;
    overlay->scene.has_masked_walls = true;
    return sl_spend(context, words / 8);
}

bool sl_overlay_mask(sl_context *context, sl_overlay *copy, const sl_overlay *original,
                     uint32_t slot, bool is_masked)
{
    const sl_wall_group *group = sl_group_of_slot(&copy->scene, slot);
    size_t index = (size_t)(group - copy->groups);
    sl_group_storage *storage = &copy->storage[index];
    if (storage->hidden_bits == original->storage[index].hidden_bits &&
        !copy_mask(context, copy, index)) {
        return false;
    }
    uint32_t wall = slot - group->first_slot;
    uint64_t *word = &((const shared_bits *)storage->hidden_bits)->bits[wall / 64];
    uint64_t bit = UINT64_C(1) << (wall % 64);
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_edges outline = sl_shape_edges(context, &group->set->walls[wall].shape);
    size_t edges = outline.count;
    double magnitude = sl_bounds_magnitude(sl_edges_bounds(outline));
    sl_arena_rewind(&context->scratch, mark);
    assert(is_masked == !(*word & bit));
    if (is_masked) {
        *word |= bit;
        storage->live_walls--;
        storage->live_edges -= edges;
        storage->needs_measuring |= magnitude >= group->magnitude;
    } else {
        *word &= ~bit;
        storage->live_walls++;
        storage->live_edges += edges;
        copy->groups[index].magnitude = sl_max(group->magnitude, magnitude);
    }
    return !sl_failed(context);
}

/* A level usually has many outermost walls, and the one that was found last is usually still there.
 */
static void measure_group(sl_context *context, sl_wall_group *group, sl_group_storage *storage)
{
    const sl_edges edges = group->set->grid.edges;
    double magnitude = 0;
    size_t start = storage->outermost_edge;
    for (size_t i = 0; i < edges.count && magnitude < group->magnitude && sl_spend(context, 1);
         i++) {
        size_t place = (start + i) % edges.count;
        const sl_edge *edge = &edges.items[place];
        if (!sl_group_masks(group, edge->owner) && sl_edge_magnitude(edge) > magnitude) {
            magnitude = sl_edge_magnitude(edge);
            storage->outermost_edge = place;
        }
    }
    group->magnitude = magnitude;
    storage->needs_measuring = false;
}

/* Searches are quicker without a mask, so one that hides no wall any more is dropped. */
static void drop_unused_mask(sl_overlay *overlay)
{
    sl_group_storage *base = &overlay->storage[0];
    if (base->live_walls == overlay->groups[0].set->count) {
        sl_shared_release(base->hidden_bits);
        base->hidden_bits = NULL;
        overlay->groups[0].masked = NULL;
    }
}

/*
 * Returns the lowest group above the base whose walls are mostly masked, or else the number of
 * groups.
 */
static uint32_t first_wasteful_group(const sl_overlay *overlay)
{
    uint32_t index = 1;
    while (index < overlay->scene.group_count &&
           2 * overlay->storage[index].live_edges >= overlay->groups[index].set->grid.edges.count) {
        index++;
    }
    return index;
}

/* Returns how many groups stay as they are. The rest are merged with the new walls. */
static uint32_t count_kept_groups(const sl_overlay *overlay, sl_ranked_walls walls)
{
    uint32_t kept = overlay->next_rank < RANK_LIMIT ? first_wasteful_group(overlay) : 1;
    size_t edges = 0;
    for (size_t i = 0; i < walls.count; i++) {
        edges += sl_shape_edge_count(&walls.items[i].wall->shape);
    }
    for (uint32_t i = kept; i < overlay->scene.group_count; i++) {
        edges += overlay->storage[i].live_edges;
    }
    for (; kept > 1 && edges > 0; kept--) {
        size_t below = overlay->groups[kept - 1].set->grid.edges.count;
        if (below > SMALL_GROUP_EDGES && below > GROUP_RATIO * edges && kept < SL_MAX_WALL_GROUPS) {
            break;
        }
        edges += overlay->storage[kept - 1].live_edges;
    }
    return kept;
}

static int compare_ranks(const void *a, const void *b)
{
    return SL_COMPARE(((const sl_ranked_wall *)a)->rank, ((const sl_ranked_wall *)b)->rank);
}

/* Appends the walls that are not masked in the groups from `first` on, and sorts the whole list. */
static void gather_by_rank(sl_context *context, const sl_overlay *overlay, uint32_t first,
                           sl_ranked_walls *walls)
{
    for (uint32_t index = first; index < overlay->scene.group_count; index++) {
        const sl_wall_group *group = &overlay->groups[index];
        if (!SL_RESERVE(context, walls, overlay->storage[index].live_walls)) {
            return;
        }
        for (uint32_t i = 0; i < group->set->count; i++) {
            if (!sl_group_masks(group, group->first_slot + i)) {
                SL_PUSH(context, walls, (sl_ranked_wall){group->ranks[i], &group->set->walls[i]});
            }
        }
    }
    sl_sort(walls->items, walls->count, sizeof *walls->items, compare_ranks);
}

/* `walls` are all those above the base, in order. One that replaces a base wall keeps its rank. */
static void close_rank_gaps(sl_overlay *overlay, sl_ranked_walls walls)
{
    uint32_t in_base = overlay->groups[0].set->count;
    overlay->next_rank = in_base;
    for (size_t i = 0; i < walls.count; i++) {
        if (walls.items[i].rank >= in_base) {
            walls.items[i].rank = overlay->next_rank++;
        }
    }
}

static bool push_ranked_group(sl_context *context, sl_overlay *overlay, sl_ranked_walls ranked)
{
    sl_wall *walls = SL_SCRATCH(context, sl_wall, ranked.count);
    if (!walls || !sl_spend(context, 32 * ranked.count)) {
        return false;
    }
    for (size_t i = 0; i < ranked.count; i++) {
        walls[i] = *ranked.items[i].wall;
    }
    shared_walls *object =
        index_walls(context, sl_meter_of(overlay), walls, ranked.count, overlay->scene.slot_count);
    uint32_t *ranks =
        object ? sl_allocate(context, &object->shared.arena, ranked.count, sizeof *ranks) : NULL;
    if (!ranks) {
        sl_shared_release(object);
        return false;
    }
    for (size_t i = 0; i < ranked.count; i++) {
        ranks[i] = ranked.items[i].rank;
    }
    push_group(overlay, &object->set, object, ranks);
    return true;
}

bool sl_overlay_add(sl_context *context, sl_overlay *copy, sl_ranked_walls walls)
{
    uint32_t kept = count_kept_groups(copy, walls);
    gather_by_rank(context, copy, kept, &walls);
    if (kept == 1) {
        close_rank_gaps(copy, walls);
    }
    /* The gathered walls stay valid, because the original overlay still holds their groups. */
    for (uint32_t i = kept; i < copy->scene.group_count; i++) {
        release_group(&copy->storage[i]);
    }
    for (uint32_t i = 0; i < kept; i++) {
        if (copy->storage[i].needs_measuring) {
            measure_group(context, &copy->groups[i], &copy->storage[i]);
        }
    }
    drop_unused_mask(copy);
    copy->scene = sl_scene_of_groups(copy->groups, kept);
    return !sl_failed(context) && (walls.count == 0 || push_ranked_group(context, copy, walls));
}

uint32_t sl_overlay_find(const sl_overlay *overlay, sl_id id)
{
    for (uint32_t i = 0; i < overlay->scene.group_count; i++) {
        const sl_wall_group *group = &overlay->groups[i];
        uint32_t index = sl_id_table_find(&group->set->ids, id);
        if (index != SL_NOWHERE && !sl_group_masks(group, group->first_slot + index)) {
            return group->first_slot + index;
        }
    }
    return SL_NOWHERE;
}

size_t sl_overlay_wall_count(const sl_overlay *overlay)
{
    size_t count = 0;
    for (uint32_t i = 0; i < overlay->scene.group_count; i++) {
        count += overlay->storage[i].live_walls;
    }
    return count;
}

size_t sl_overlay_own_edge_count(const sl_overlay *overlay)
{
    size_t count = 0;
    for (uint32_t i = overlay->map ? 1 : 0; i < overlay->scene.group_count; i++) {
        count += overlay->storage[i].live_edges;
    }
    return count;
}

size_t sl_overlay_bytes(const sl_overlay *overlay, const sl_overlay *other)
{
    size_t bytes = overlay == other ? 0 : sl_shared_bytes(overlay);
    for (uint32_t i = 0; i < overlay->scene.group_count; i++) {
        const sl_group_storage *own = &overlay->storage[i];
        sl_group_storage common =
            other && i < other->scene.group_count ? other->storage[i] : (sl_group_storage){0};
        bytes += own->walls == common.walls ? 0 : sl_shared_bytes(own->walls);
        bytes += own->hidden_bits == common.hidden_bits ? 0 : sl_shared_bytes(own->hidden_bits);
    }
    return bytes;
}

void sl_overlay_list(sl_context *context, const sl_overlay *overlay, bool on_map,
                     sl_wall_list *walls, sl_id_list *removed)
{
    const sl_wall_group *base = &overlay->groups[0];
    size_t shown_in_base = overlay->storage[0].live_walls;
    bool lists_base = !on_map || !overlay->map;
    sl_ranked_walls own = {0};
    gather_by_rank(context, overlay, 1, &own);
    const sl_wall **items =
        SL_RESULT(context, const sl_wall *, own.count + (lists_base ? shown_in_base : 0));
    sl_id *ids = SL_RESULT(context, sl_id, base->set->count - shown_in_base);
    *walls = (sl_wall_list){items, 0};
    *removed = (sl_id_list){ids, 0};
    if (!items || !ids || !sl_spend(context, overlay->scene.slot_count)) {
        return;
    }
    size_t next = 0;
    for (uint32_t slot = 0; slot < base->set->count; slot++) {
        if (next < own.count && own.items[next].rank == slot) {
            items[walls->count++] = own.items[next++].wall;
        } else if (lists_base && !sl_group_masks(base, slot)) {
            items[walls->count++] = &base->set->walls[slot];
        } else if (!lists_base && sl_group_masks(base, slot)) {
            ids[removed->count++] = base->set->walls[slot].id;
        }
    }
    while (next < own.count) {
        items[walls->count++] = own.items[next++].wall;
    }
}
