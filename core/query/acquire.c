#include "query/acquire.h"

#include "geometry/tolerance.h"

enum {
    EXPECTED_IN_FIRST_CIRCLE = 3,
    CIRCLE_GROWTH = 2,
    MAX_CIRCLES = 24,
    /* A circle costs several times as much for each entity as a scan of them all does. */
    SCAN_ADVANTAGE = 16,
};

/* The square root of 2, rounded up: a class's top speed is along either axis. */
#define DIAGONAL 1.4143

typedef struct target_search {
    sl_context *context;
    const sl_selector *selector;
    sl_vec point;
    double time;
    const sl_entity *best;
    double best_distance;
    size_t found_in_index; /* selected or not, over all circles */
} target_search;

const sl_entity *sl_acquire_first(sl_context *context, const sl_selector *selector)
{
    for (uint32_t i = 0; i < selector->set->count && sl_spend(context, 1); i++) {
        if (sl_selects_index(context, selector, i)) {
            return &selector->set->entities[i];
        }
    }
    return NULL;
}

/* Entities must be offered in the scene's order, which settles ties. */
static inline void offer(target_search *search, uint32_t index)
{
    const sl_entity *entity = &search->selector->set->entities[index];
    sl_vec point = sl_advance(search->point, entity->velocity, -search->time);
    double at_least = sl_distance(point, entity->position) - sl_shape_reach(&entity->shape);
    if (at_least > search->best_distance ||
        !sl_selects_index(search->context, search->selector, index)) {
        return;
    }
    double distance = sl_closest_on_entity(search->context, entity, point).distance;
    if (distance < search->best_distance) {
        search->best = entity;
        search->best_distance = distance;
    }
}

static double with_rounding(const target_search *search, double reach)
{
    return reach + 4 * sl_tolerance(sl_magnitude(search->point) + reach);
}

/* False only if the disc around the entity is outside the circle at the search's time. */
static bool may_be_within(const target_search *search, double radius, const sl_entity *entity,
                          const sl_disc *disc)
{
    sl_vec point = sl_advance(search->point, entity->velocity, -search->time);
    double rounding = 4 * sl_tolerance(sl_magnitude(point));
    return sl_distance(point, disc->center) <=
           with_rounding(search, radius + disc->radius) + rounding;
}

/* The sorted indices of the entities that may be within `radius` at the search's time. */
static sl_indices entities_within(target_search *search, double radius)
{
    sl_context *context = search->context;
    const sl_entity_set *set = search->selector->set;
    const sl_speed_class slowest = sl_slowest_class(set);
    sl_indices indices = {0};
    sl_discs discs = {0};
    for (const sl_speed_class *speeds = &slowest; speeds; speeds = speeds->faster) {
        double reach = with_rounding(search, radius + DIAGONAL * speeds->top_speed * search->time);
        discs.count = 0;
        sl_entity_grid_around(context, speeds->grid, search->point, reach, &discs);
        search->found_in_index += discs.count;
        for (size_t i = 0; i < discs.count && sl_spend(context, 1); i++) {
            const sl_disc *disc = discs.items[i];
            const sl_entity *entity = &set->entities[disc->number];
            if (!sl_is_too_fast(speeds, entity) && may_be_within(search, radius, entity, disc) &&
                sl_selects(context, search->selector, disc)) {
                SL_PUSH(context, &indices, disc->number);
            }
        }
    }
    sl_sort_indices(indices.items, indices.count);
    return indices;
}

/* Returns whether the nearest entity lies within the circle, and so has been found. */
static bool search_circle(target_search *search, double radius)
{
    sl_arena_mark mark = sl_arena_save(&search->context->scratch);
    sl_indices near = entities_within(search, radius);
    search->best_distance = INFINITY;
    for (size_t i = 0; i < near.count && sl_spend(search->context, 1); i++) {
        offer(search, near.items[i]);
    }
    sl_arena_rewind(&search->context->scratch, mark);
    return search->best_distance <= radius;
}

/* Tries ever wider circles. Gives up when a scan would be cheaper, as it is when the filter passes
 * few of the entities. */
static bool search_index(target_search *search)
{
    const sl_entity_set *set = search->selector->set;
    sl_bounds bounds = set->grid.bounds;
    sl_vec inside = {sl_clamp(search->point.x, bounds.min.x, bounds.max.x),
                     sl_clamp(search->point.y, bounds.min.y, bounds.max.y)};
    double gap = sl_distance(search->point, inside);
    double margin = sl_entity_grid_radius_for(&set->grid, inside, EXPECTED_IN_FIRST_CIRCLE);
    for (int circle = 0; circle < MAX_CIRCLES && !sl_failed(search->context) &&
                         search->found_in_index < set->count / SCAN_ADVANTAGE;
         circle++) {
        /* The last circle may have turned up an entity outside it, which bounds the search. */
        if (search_circle(search, sl_min(gap + margin, search->best_distance))) {
            return true;
        }
        margin *= CIRCLE_GROWTH;
    }
    return false;
}

const sl_entity *sl_acquire_nearest(sl_context *context, const sl_selector *selector, sl_vec point,
                                    double time)
{
    target_search search = {context, selector, point, time, .best_distance = INFINITY};
    if (selector->set->count < SCAN_ADVANTAGE || !search_index(&search)) {
        search.best_distance = INFINITY;
        for (uint32_t i = 0; i < selector->set->count && sl_spend(context, 1); i++) {
            offer(&search, i);
        }
    }
    return search.best;
}
