/* sl_nearest: searches rings that widen outwards from the point, until it has found enough. */
#include <sightline/proximity.h>

#include "geometry/check.h"
#include "geometry/intersect.h"
#include "query/ranking.h"
#include "sight/shape_visibility.h"

#define RING_GROWTH 1.5

enum { USUAL_ROOM = 128 }; /* for all the discs that the index looks at for one ring */

typedef struct ring_search {
    sl_context *context;
    const sl_scene *scene;
    const sl_nearest_query *query;
    sl_selector selector;
    sl_observer observer;
    double inner, outer; /* the ring has the distances above `inner`, up to `outer` */
    double base, margin; /* `outer` is their sum; the margin grows from ring to ring */
    sl_ranked_items in_ring;
    sl_neighbor *found;
    size_t found_count, wanted;
} ring_search;

static bool is_in_ring(const ring_search *search, double distance)
{
    return distance > search->inner && distance <= search->outer;
}

static void offer(ring_search *search, uint32_t number, uint32_t rank, sl_closest closest)
{
    if (is_in_ring(search, closest.distance)) {
        sl_ranked_item offered = {closest.distance, rank, number, closest.point};
        SL_PUSH(search->context, &search->in_ring, offered);
    }
}

static inline double length_to_center(const sl_disc *disc, sl_vec point)
{
    sl_vec offset = sl_sub(point, disc->center);
    return sqrt(sl_dot(offset, offset));
}

/* Whether only exact arithmetic can tell which side of the rim the point is on. */
static inline bool is_by_the_rim(const sl_disc *disc, sl_vec point, double length)
{
    return fabs(length - disc->radius) < 2 * sl_tolerance(length) &&
           !sl_vec_equal(point, disc->center);
}

/* Away from the rim, the same bits as sl_closest_on_edge. */
static inline sl_closest closest_on_disc(const sl_disc *disc, sl_vec point, double length)
{
    if (length <= disc->radius) {
        return (sl_closest){.point = point};
    }
    sl_vec offset = sl_sub(point, disc->center);
    sl_vec normal = {offset.x / length, offset.y / length};
    return (sl_closest){.point = sl_advance(disc->center, normal, disc->radius),
                        .distance = length - disc->radius};
}

/* The first ring aims at this many entities, so that chance seldom leaves it with too few. */
static double ample_count(const ring_search *search)
{
    const double deviations = 1.5; /* of a Poisson count */
    double wanted = (double)search->wanted;
    return wanted + deviations * sqrt(wanted) + 0.5;
}

/* A first ring that meets a denser crowd than expected is narrowed before anything is measured. */
static sl_discs discs_in_ring(ring_search *search, sl_discs near)
{
    const sl_entity_grid *grid = &search->scene->entities->grid;
    sl_entity_grid_around(search->context, grid, search->query->point, search->outer, &near);
    if (search->inner < 0 && near.count > SL_MAX_KEYS + 3 * search->wanted) {
        search->margin *= sqrt(ample_count(search) / (double)near.count);
        search->outer = sl_clamp(search->base + search->margin, 0, search->outer);
        near.count = 0;
        sl_entity_grid_around(search->context, grid, search->query->point, search->outer, &near);
    }
    return near;
}

static void offer_entities(ring_search *search, sl_discs near)
{
    sl_context *context = search->context;
    const sl_entity *entities = search->scene->entities->entities;
    sl_vec point = search->query->point;
    for (size_t i = 0; i < near.count && !sl_failed(context); i++) {
        const sl_disc *disc = near.items[i];
        if (!sl_selects(context, &search->selector, disc)) {
            continue;
        }
        sl_closest closest;
        double length = length_to_center(disc, point);
        if (!(disc->flags & SL_IS_DISC)) {
            closest = sl_closest_on_edges(context,
                                          sl_entity_edges(context, &entities[disc->number]), point);
        } else if (is_by_the_rim(disc, point, length)) {
            sl_edge circle = {.a = disc->center, .b = disc->center, .radius = disc->radius};
            closest = sl_closest_on_edge(&circle, point);
        } else {
            closest = closest_on_disc(disc, point, length);
        }
        offer(search, disc->number, disc->number, closest);
    }
}

/* The fast path for a ring of a few discs. For any other ring it takes none, and returns false. */
static bool take_few_discs(ring_search *search, const sl_discs *near)
{
    const sl_vec point = search->query->point;
    sl_ordering ordering;
    double lengths[SL_MAX_KEYS];
    if (near->count > SL_MAX_KEYS || search->query->only_visible) {
        return false;
    }
    for (size_t i = 0; i < near->count; i++) {
        const sl_disc *disc = near->items[i];
        lengths[i] = length_to_center(disc, point);
        ordering.keys[i] = sl_distance_key(lengths[i] - disc->radius, disc->number);
        if (!(disc->flags & SL_IS_DISC) || is_by_the_rim(disc, point, lengths[i])) {
            return false;
        }
    }
    if (!sl_order_keys(&ordering, near->count)) {
        return false;
    }
    /* Copies, which the stores below cannot change. */
    const sl_selector selector = search->selector;
    const sl_entity_set set = *selector.set;
    sl_neighbor *next = &search->found[search->found_count];
    const sl_neighbor *end = &search->found[search->wanted];
    for (size_t i = 0; i < near->count && next < end; i++) {
        const sl_disc *disc = near->items[ordering.order[i]];
        sl_closest closest = closest_on_disc(disc, point, lengths[ordering.order[i]]);
        if (is_in_ring(search, closest.distance) && sl_selects(search->context, &selector, disc)) {
            *next++ =
                (sl_neighbor){sl_entity_id(&set, disc->number), closest.point, closest.distance};
        }
    }
    search->found_count = (size_t)(next - search->found);
    return true;
}

static void offer_walls(ring_search *search)
{
    sl_context *context = search->context;
    const sl_scene *scene = search->scene;
    sl_vec point = search->query->point;
    sl_indices around =
        sl_locate_point(context, scene, sl_scene_channel(scene, SL_ANY_CLOSED_WALL), point).around;
    sl_sort_indices(around.items, around.count);
    for (size_t i = 0; i < around.count; i++) {
        offer(search, around.items[i], sl_wall_rank(scene, around.items[i]),
              (sl_closest){.point = point});
    }
    sl_swept_box swept =
        sl_swept_box_along(point, point, sl_min(search->outer, 4 * SL_MAX_COORDINATE));
    sl_edges near =
        sl_walls_near(context, scene, sl_scene_channel(scene, SL_ANY_CLOSED_WALL), &swept);
    for (size_t first = 0; first < near.count && sl_spend(context, 2);) {
        sl_edges wall = sl_edges_of_owner(near, first);
        uint32_t slot = wall.items[0].owner;
        if (!sl_sorted_indices_have(around, slot)) {
            offer(search, slot, sl_wall_rank(scene, slot),
                  sl_closest_on_outline(context, wall, point));
        }
        first += wall.count;
    }
}

static bool is_in_sight(const ring_search *search, uint32_t number)
{
    sl_context *context = search->context;
    if (!search->query->of_walls) {
        return sl_sees_entity(context, &search->observer,
                              &search->scene->entities->entities[number]);
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_edges edges = sl_shape_edges(context, &sl_scene_wall(search->scene, number)->shape);
    bool is_seen =
        sl_shape_visibility(context, &search->observer, edges, number).verdict == SL_SEEN;
    sl_arena_rewind(&context->scratch, mark);
    return is_seen;
}

static void take_closest(ring_search *search)
{
    const sl_nearest_query *query = search->query;
    sl_ranking ranking;
    sl_rank(&ranking, search->in_ring);
    size_t count = search->found_count;
    for (size_t left = search->in_ring.count; left > 0 && count < search->wanted; left--) {
        const sl_ranked_item *next = sl_next_closest(&ranking);
        if (!query->only_visible ||
            (!sl_failed(search->context) && is_in_sight(search, next->number))) {
            sl_id id = query->of_walls ? sl_scene_wall(search->scene, next->number)->id
                                       : sl_entity_id(search->scene->entities, next->number);
            search->found[count++] = (sl_neighbor){id, next->point, next->distance};
        }
    }
    search->found_count = count;
}

static void search_ring(ring_search *search)
{
    search->in_ring = (sl_ranked_items){0};
    if (search->query->of_walls) {
        offer_walls(search);
    } else {
        const sl_disc *usual_room[USUAL_ROOM];
        sl_discs near = discs_in_ring(search, (sl_discs){usual_room, 0, USUAL_ROOM});
        if (!sl_spend(search->context, 4 * near.count) || take_few_discs(search, &near)) {
            return;
        }
        offer_entities(search, near);
    }
    if (sl_spend(search->context, 8 * search->in_ring.count)) {
        take_closest(search);
    }
}

static void plan_rings(ring_search *search, sl_bounds bounds)
{
    sl_vec point = search->query->point;
    sl_vec inside = {sl_clamp(point.x, bounds.min.x, bounds.max.x),
                     sl_clamp(point.y, bounds.min.y, bounds.max.y)};
    search->base = sl_vec_equal(point, inside) ? 0 : sl_distance(point, inside);
    if (search->query->of_walls) {
        double spacing = sl_wall_spacing(search->scene, point) / 2;
        search->margin = spacing * sqrt((double)search->wanted * 0.6 + 1);
    } else {
        /* The estimate is of the distance to centres, and rims are nearer by their radius. */
        const sl_entity_grid *grid = &search->scene->entities->grid;
        search->margin = sl_entity_grid_radius_for(grid, point, ample_count(search));
        search->base -= grid->tiers ? grid->tiers->radius : 0;
    }
    search->inner = -1;
}

/* The margin, raised if need be so that the next ring is wider despite rounding. */
static double useful_margin(const ring_search *search)
{
    double margin = sl_max(search->margin, sl_max(-search->base, search->base * SL_FLOAT_ERROR));
    return margin > SL_SMALLEST_TRUSTED ? margin : INFINITY;
}

static sl_neighbor_list find_nearest(sl_context *context, const sl_scene *scene,
                                     const sl_nearest_query *query)
{
    size_t total = query->of_walls ? scene->slot_count : scene->entities->count;
    ring_search search;
    search.context = context;
    search.scene = scene;
    search.query = query;
    search.wanted = query->count < total ? query->count : total;
    search.found = SL_RESULT(context, sl_neighbor, search.wanted);
    search.found_count = 0;
    search.selector = sl_select(context, scene->entities, &query->filter);
    if (query->only_visible) {
        sl_entity entity = sl_entity_at(query->point);
        search.observer = sl_make_observer(context, scene, &entity);
    }
    sl_bounds bounds = query->of_walls ? sl_walls_bounds(scene) : scene->entities->grid.bounds;
    double furthest = 2 * sl_bounds_magnitude((sl_bounds){sl_sub(bounds.min, query->point),
                                                          sl_sub(bounds.max, query->point)});
    plan_rings(&search, bounds);
    while (search.found_count < search.wanted && search.inner < query->range &&
           sl_spend(context, 4)) {
        search.margin = useful_margin(&search);
        double radius = search.base + search.margin;
        search.outer = radius < furthest ? sl_min(radius, query->range) : query->range;
        sl_arena_mark mark = sl_arena_save(&context->scratch);
        search_ring(&search);
        sl_arena_rewind(&context->scratch, mark);
        search.inner = search.outer;
        search.margin = useful_margin(&search) * RING_GROWTH;
    }
    assert(search.found_count <= search.wanted);
    return (sl_neighbor_list){search.found, search.found_count};
}

sl_status sl_nearest(sl_context *context, const sl_scene *scene, const sl_nearest_query *query,
                     sl_neighbor_list *nearest)
{
    sl_arena_mark mark = sl_begin(context);
    if (sl_check_vector(context, "point", query->point) &&
        sl_check_limit(context, "range", query->range)) {
        *nearest = find_nearest(context, scene, query);
    }
    return sl_end(context, mark);
}
