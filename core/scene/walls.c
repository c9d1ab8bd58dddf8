/* Searches of a scene's walls: each group's index proposes edges, and exact tests decide. */
#include "scene/walls.h"

#include "geometry/contain.h"

#include <string.h>

/* Bounds the relative error in a hit's fraction, a quotient of two sl_accurate_cross results. */
#define FRACTION_ERROR 0x1p-38

static void append_near(sl_context *context, const sl_scene *scene, const sl_wall_set *set,
                        unsigned channel, const sl_swept_box *swept, sl_edges *edges)
{
    sl_indices numbers = sl_edge_grid_gather(context, &set->grid, swept);
    if (!sl_spend(context, 2 * numbers.count) || !SL_RESERVE(context, edges, numbers.count)) {
        return;
    }
    sl_sort_indices(numbers.items, numbers.count);
    for (size_t i = 0; i < numbers.count; i++) {
        const sl_edge *edge = &set->grid.edges.items[numbers.items[i]];
        if (sl_edge_blocks(scene, edge, channel)) {
            edges->items[edges->count++] = *edge;
        }
    }
}

static bool is_in_rank_order(const sl_scene *scene, sl_edges edges)
{
    for (size_t i = 1; sl_has_reordered_walls(scene) && i < edges.count; i++) {
        if (sl_wall_rank(scene, edges.items[i - 1].owner) >
            sl_wall_rank(scene, edges.items[i].owner)) {
            return false;
        }
    }
    return true;
}

/* Ties follow this order, so answers do not depend on how a world's walls happen to be grouped. */
static void order_by_rank(sl_context *context, const sl_scene *scene, sl_edges edges)
{
    if (is_in_rank_order(scene, edges)) {
        return;
    }
    uint64_t *keys = SL_SCRATCH(context, uint64_t, edges.count);
    const sl_edge *unordered =
        sl_duplicate(context, &context->scratch, edges.items, edges.count, sizeof(sl_edge));
    if (!keys || !unordered) {
        return;
    }
    for (size_t i = 0; i < edges.count; i++) {
        keys[i] = (uint64_t)sl_wall_rank(scene, unordered[i].owner) << 32 | i;
    }
    sl_sort_keys(keys, edges.count);
    for (size_t i = 0; i < edges.count; i++) {
        edges.items[i] = unordered[(uint32_t)keys[i]];
    }
}

sl_edges sl_walls_near(sl_context *context, const sl_scene *scene, unsigned channel,
                       const sl_swept_box *swept)
{
    sl_edges edges = {0};
    for (uint32_t i = 0; i < scene->group_count; i++) {
        append_near(context, scene, scene->groups[i].set, channel, swept, &edges);
    }
    order_by_rank(context, scene, edges);
    return edges;
}

static bool wall_blocks(const sl_scene *scene, uint32_t slot, unsigned channel)
{
    const sl_wall *wall = sl_scene_wall(scene, slot);
    return !wall->open && ((wall->blocks | SL_ANY_CLOSED_WALL) & channel) &&
           !sl_wall_is_masked(scene, slot);
}

sl_point_location sl_locate_point(sl_context *context, const sl_scene *scene, unsigned channel,
                                  sl_vec point)
{
    sl_point_location all = {0};
    for (uint32_t i = 0; i < scene->group_count; i++) {
        sl_edge_grid_locate(context, &scene->groups[i].set->grid, point, &all.around, &all.through);
    }
    sl_point_location location = {.around.items = all.around.items,
                                  .through.items = all.through.items};
    for (size_t i = 0; i < all.around.count; i++) {
        if (wall_blocks(scene, all.around.items[i], channel)) {
            location.around.items[location.around.count++] = all.around.items[i];
        }
    }
    for (size_t i = 0; i < all.through.count; i++) {
        if (sl_edge_blocks(scene, &all.through.items[i], channel)) {
            location.through.items[location.through.count++] = all.through.items[i];
        }
    }
    order_by_rank(context, scene, location.through);
    return location;
}

static uint32_t earlier_wall(const sl_scene *scene, uint32_t known, uint32_t slot)
{
    return known == SL_NOWHERE || sl_wall_rank(scene, slot) < sl_wall_rank(scene, known) ? slot
                                                                                         : known;
}

uint32_t sl_polygon_entered(const sl_scene *scene, const sl_point_location *location, sl_vec point,
                            sl_vec towards)
{
    uint32_t entered = SL_NOWHERE;
    for (size_t i = 0; i < location->around.count; i++) {
        entered = earlier_wall(scene, entered, location->around.items[i]);
    }
    for (size_t first = 0; first < location->through.count;) {
        sl_edges sides = sl_edges_of_owner(location->through, first);
        if (sl_heading_from(sides, point, towards) != SL_HEADS_OUT) {
            entered = earlier_wall(scene, entered, sides.items[0].owner);
        }
        first += sides.count;
    }
    return entered;
}

static double stop_at_any(void *state, const sl_edge *edge)
{
    sl_ray_search *search = state;
    if (sl_edge_blocks(search->scene, edge, search->channel) &&
        sl_ray_test_edge(search->ray, edge) != SL_MISS) {
        search->first.earliest.edge = edge;
        return -1;
    }
    return 1;
}

const sl_edge *sl_raycast_any(sl_context *context, const sl_scene *scene, unsigned channel,
                              const sl_ray *ray)
{
    sl_ray_search search = {.scene = scene, .ray = ray, .channel = channel};
    sl_walk_walls(context, scene, ray, stop_at_any, &search);
    return search.first.earliest.edge;
}

static void break_tie(sl_first_ray_hit *first, const sl_scene *scene, const sl_ray *ray,
                      const sl_ray_hit *hit)
{
    uint32_t rank = sl_wall_rank(scene, hit->edge->owner);
    if (rank < sl_wall_rank(scene, first->earliest.edge->owner)) {
        first->earliest = *hit;
    }
    double lean = sl_ray_hit_lean(ray, hit) - sl_ray_hit_lean(ray, &first->exposed);
    bool is_earlier =
        rank < sl_wall_rank(scene, first->exposed.edge->owner) ||
        (hit->edge->owner == first->exposed.edge->owner && hit->edge < first->exposed.edge);
    if (fabs(lean) > SL_DIRECTION_ERROR ? lean > 0 : is_earlier) {
        first->exposed = *hit;
    }
}

double sl_offer_ray_hit(sl_first_ray_hit *first, const sl_scene *scene, const sl_ray *ray,
                        const sl_ray_hit *hit)
{
    int order =
        first->earliest.kind == SL_MISS ? -1 : sl_compare_ray_hits(ray, hit, &first->earliest);
    if (order < 0) {
        *first = (sl_first_ray_hit){*hit, *hit, false};
    } else if (order == 0) {
        break_tie(first, scene, ray, hit);
    }
    first->meets_line |= order <= 0 && sl_edge_is_line(hit->edge);
    return sl_min(first->earliest.fraction * (1 + FRACTION_ERROR), 1);
}

double sl_keep_first_hit(void *state, const sl_edge *edge)
{
    sl_ray_search *search = state;
    if (edge != search->first.earliest.edge &&
        sl_edge_blocks(search->scene, edge, search->channel)) {
        sl_ray_hit_kind kind = sl_ray_test_edge(search->ray, edge);
        if (kind != SL_MISS) {
            sl_ray_hit hit = {kind, sl_ray_hit_fraction(search->ray, edge, kind), edge};
            search->limit = sl_offer_ray_hit(&search->first, search->scene, search->ray, &hit);
        }
    }
    return search->limit;
}

sl_first_ray_hit sl_raycast_first(sl_context *context, const sl_scene *scene, unsigned channel,
                                  const sl_ray *ray)
{
    sl_ray_search search = {.scene = scene, .ray = ray, .channel = channel, .limit = 1};
    sl_walk_walls(context, scene, ray, sl_keep_first_hit, &search);
    return search.first;
}

/* Offers each ray the edges of one group that it crosses first, or marks the ray unsure. */
static void trace_group(sl_context *context, const sl_edge_grid *index, const double *ends,
                        size_t count, sl_ray_search *searches, bool *unsure)
{
    sl_ray_packet packet;
    packet.index = index;
    packet.rays = ends;
    packet.ray_count = (uint32_t)count;
    packet.wants_first = true;
    sl_edge_grid_trace_packet(context, &packet);
    for (size_t i = 0; i < count; i++) {
        unsure[i] |= packet.unsure[i];
    }
    for (uint32_t i = 0; i < packet.crossing_count; i++) {
        sl_crossings crossed = packet.crossings[i];
        sl_ray_search *search = &searches[crossed.ray];
        for (unsigned lanes = crossed.lanes; lanes; lanes &= lanes - 1) {
            const sl_edge *edge = sl_edge_in_lane(index, crossed.block, lanes);
            unsure[crossed.ray] |=
                edge->one_way || !sl_edge_blocks(search->scene, edge, search->channel);
            sl_ray_hit hit = {SL_RAY_HIT_FACE, sl_crossing_fraction(search->ray, edge), edge};
            sl_offer_ray_hit(&search->first, search->scene, search->ray, &hit);
        }
    }
}

void sl_raycast_packet(sl_context *context, const sl_scene *scene, unsigned channel,
                       const sl_ray *rays, size_t count, const sl_edge **first_edges)
{
    assert(count <= SL_PACKET_RAYS);
    double ends[4 * SL_PACKET_RAYS];
    sl_ray_search searches[SL_PACKET_RAYS];
    bool unsure[SL_PACKET_RAYS];
    for (size_t i = 0; i < count; i++) {
        memcpy(&ends[4 * i], &rays[i].from, sizeof(sl_vec));
        memcpy(&ends[4 * i + 2], &rays[i].to, sizeof(sl_vec));
        searches[i] = (sl_ray_search){.scene = scene, .ray = &rays[i], .channel = channel};
        unsure[i] = false;
    }
    for (uint32_t i = 0; i < scene->group_count; i++) {
        const sl_edge_grid *index = &scene->groups[i].set->grid;
        if (index->grids) {
            trace_group(context, index, ends, count, searches, unsure);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (unsure[i] && !sl_vec_equal(rays[i].from, rays[i].to)) {
            searches[i].first = sl_raycast_first(context, scene, channel, &rays[i]);
        }
        first_edges[i] = searches[i].first.exposed.edge;
    }
}

bool sl_starts_into_polygon(sl_context *context, const sl_scene *scene, unsigned channel,
                            sl_vec from, sl_vec to)
{
    if (!scene->has_polygons) {
        return false;
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_point_location location = sl_locate_point(context, scene, channel, from);
    bool enters = sl_polygon_entered(scene, &location, from, to) != SL_NOWHERE;
    sl_arena_rewind(&context->scratch, mark);
    return enters;
}

bool sl_line_is_clear(sl_context *context, const sl_scene *scene, unsigned channel, sl_vec from,
                      sl_vec to)
{
    return sl_vec_equal(from, to) ||
           (!sl_raycast_any(context, scene, channel, &(sl_ray){from, to, false}) &&
            !sl_starts_into_polygon(context, scene, channel, from, to));
}

double sl_wall_spacing(const sl_scene *scene, sl_vec point)
{
    const sl_edge_grid *largest = &SL_NO_WALLS.grid;
    for (uint32_t i = 0; i < scene->group_count; i++) {
        const sl_edge_grid *index = &scene->groups[i].set->grid;
        largest = index->edges.count >= largest->edges.count ? index : largest;
    }
    return largest->edges.count > (size_t)4 * SL_BLOCK_EDGES ? sl_edge_grid_spacing(largest, point)
                                                             : INFINITY;
}

sl_bounds sl_walls_bounds(const sl_scene *scene)
{
    sl_bounds bounds = sl_no_bounds();
    for (uint32_t i = 0; i < scene->group_count; i++) {
        const sl_grid *grid = scene->groups[i].set->grid.grids;
        if (grid) {
            bounds = sl_bounds_join(bounds, grid->bounds);
        }
    }
    return bounds;
}
