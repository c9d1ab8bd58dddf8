/* Searches rings that double outwards from the point, until it has enough. */
#include <sightline/proximity.h>

#include "geometry/check.h"
#include "geometry/meet.h"
#include "scene/any_part.h"

typedef struct candidate {
    double distance;
    uint32_t rank;
    uint32_t number; /* a wall's slot or an entity's index */
    sl_vec point;
} candidate;

typedef SL_LIST(candidate) candidates;

typedef struct ring_search {
    sl_context *context;
    const sl_scene *scene;
    const sl_nearest_query *query;
    sl_selector selector;
    sl_eye eye;
    double inner, outer; /* the ring: further than one, and up to the other */
    candidates in_ring;
    sl_neighbor *found;
    size_t found_count, wanted;
} ring_search;

static void offer(ring_search *search, uint32_t number, uint32_t rank, sl_closest closest)
{
    if (closest.distance > search->inner && closest.distance <= search->outer) {
        candidate offered = {closest.distance, rank, number, closest.point};
        SL_PUSH(search->context, &search->in_ring, offered);
    }
}

static void offer_entities(ring_search *search)
{
    sl_context *context = search->context;
    const sl_entity_set *set = search->scene->entities;
    sl_vec point = search->query->point;
    sl_discs near = {0};
    sl_entity_grid_around(context, &set->grid, point, search->outer, &near);
    for (size_t i = 0; i < near.count && sl_spend(context, 2); i++) {
        const sl_disc *disc = near.items[i];
        if (!sl_selects(context, &search->selector, disc)) {
            continue;
        }
        sl_edge circle = {.a = disc->center, .b = disc->center, .radius = disc->radius};
        sl_edges edges = {.items = &circle, .count = 1};
        if (!(disc->flags & SL_IS_DISC)) {
            edges = sl_entity_edges(context, &set->entities[disc->number]);
        }
        offer(search, disc->number, disc->number, sl_closest_on_edges(context, edges, point));
    }
}

static void offer_walls(ring_search *search)
{
    sl_context *context = search->context;
    const sl_scene *scene = search->scene;
    sl_vec point = search->query->point;
    sl_indices around = sl_survey(context, scene, SL_ANY_CLOSED_WALL, point).around;
    sl_sort_indices(around.items, around.count);
    for (size_t i = 0; i < around.count; i++) {
        offer(search, around.items[i], sl_wall_rank(scene, around.items[i]),
              (sl_closest){.point = point});
    }
    sl_swath swath = sl_swath_along(point, point, sl_min(search->outer, 4 * SL_MAX_COORDINATE));
    sl_edges near = sl_walls_near(context, scene, SL_ANY_CLOSED_WALL, &swath);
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

static int compare_candidates(const void *a, const void *b)
{
    const candidate *first = a;
    const candidate *second = b;
    int order = SL_COMPARE(first->distance, second->distance);
    return order ? order : SL_COMPARE(first->rank, second->rank);
}

static bool is_in_sight(const ring_search *search, uint32_t number)
{
    sl_context *context = search->context;
    if (!search->query->of_walls) {
        return sl_sees_entity(context, &search->eye, &search->scene->entities->entities[number]);
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_edges edges = sl_shape_edges(context, &sl_scene_wall(search->scene, number)->shape);
    bool is_seen = sl_judge_shape(context, &search->eye, edges, number).verdict == SL_SEEN;
    sl_arena_rewind(&context->scratch, mark);
    return is_seen;
}

static void search_ring(ring_search *search)
{
    sl_context *context = search->context;
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    candidates *ring = &search->in_ring;
    *ring = (candidates){0};
    if (search->query->of_walls) {
        offer_walls(search);
    } else {
        offer_entities(search);
    }
    sl_spend(context, 8 * ring->count);
    sl_sort(ring->items, ring->count, sizeof *ring->items, compare_candidates);
    for (size_t i = 0; i < ring->count && search->found_count < search->wanted; i++) {
        const candidate *next = &ring->items[i];
        if (!search->query->only_visible ||
            (!sl_failed(context) && is_in_sight(search, next->number))) {
            sl_id id = search->query->of_walls ? sl_scene_wall(search->scene, next->number)->id
                                               : search->scene->entities->entities[next->number].id;
            search->found[search->found_count++] = (sl_neighbor){id, next->point, next->distance};
        }
    }
    sl_arena_rewind(&context->scratch, mark);
}

static double first_radius(const ring_search *search, sl_bounds bounds)
{
    sl_vec point = search->query->point;
    double spacing = search->query->of_walls
                         ? sl_wall_spacing(search->scene, point) / 2
                         : sl_entity_grid_spacing(&search->scene->entities->grid, point);
    sl_vec inside = {sl_clamp(point.x, bounds.min.x, bounds.max.x),
                     sl_clamp(point.y, bounds.min.y, bounds.max.y)};
    double radius = sl_distance(point, inside) + spacing * sqrt((double)search->wanted * 0.6 + 1);
    return radius > 0 ? radius : INFINITY;
}

static sl_neighbor_list find_nearest(sl_context *context, const sl_scene *scene,
                                     const sl_nearest_query *query)
{
    size_t total =
        query->of_walls ? scene->map->count + scene->added->count : scene->entities->count;
    ring_search search;
    search.context = context;
    search.scene = scene;
    search.query = query;
    search.wanted = query->count < total ? query->count : total;
    search.found = SL_RESULT(context, sl_neighbor, search.wanted);
    search.found_count = 0;
    search.selector = sl_select(context, scene->entities, &query->filter);
    if (query->only_visible) {
        sl_entity observer = sl_entity_at(query->point);
        search.eye = sl_open_eye(context, scene, &observer);
    }
    sl_bounds bounds = query->of_walls ? sl_walls_bounds(scene) : scene->entities->grid.bounds;
    double furthest = 2 * sl_bounds_magnitude((sl_bounds){sl_sub(bounds.min, query->point),
                                                          sl_sub(bounds.max, query->point)});
    double radius = first_radius(&search, bounds);
    search.inner = -1;
    while (search.found_count < search.wanted && search.inner < query->range &&
           sl_spend(context, 4)) {
        search.outer = radius < furthest ? sl_min(radius, query->range) : query->range;
        search_ring(&search);
        search.inner = search.outer;
        radius *= 2;
    }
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
