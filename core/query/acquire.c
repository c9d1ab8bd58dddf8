/* Finds a missile's target by searching the entity index in ever wider circles. */
#include "query/acquire.h"

#include "geometry/tolerance.h"
#include "sight/shape_visibility.h"

enum {
    EXPECTED_IN_FIRST_CIRCLE = 3,
    CIRCLE_GROWTH = 2,
    MAX_CIRCLES = 24,
    /* A circle costs several times as much for each entity as a scan of them all does. */
    SCAN_ADVANTAGE = 16,
};

/* The square root of 2, rounded up, because a speed class's top speed is along either axis. */
#define DIAGONAL 1.4143

#define NOTHING_SEARCHED (-1.0)

typedef struct target_search {
    sl_context *context;
    const sl_seeker *seeker;
    const sl_entity *best;
    double best_distance;  /* the seeker's range, until there is a best */
    size_t found_in_index; /* selected or not, over all circles */
} target_search;

/* Where the seeker is in the entity's frame, in which the entity stands still. */
static sl_vec position_relative_to(const sl_seeker *seeker, const sl_entity *entity)
{
    return sl_advance(seeker->position, entity->velocity, -seeker->time);
}

static double distance_to(sl_context *context, const sl_seeker *seeker, const sl_entity *entity)
{
    return sl_closest_on_entity(context, entity, position_relative_to(seeker, entity)).distance;
}

static bool passes_sight(sl_context *context, const sl_seeker *seeker, const sl_entity *entity)
{
    if (!seeker->visible) {
        return true;
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_entity missile = sl_entity_at(seeker->position);
    sl_observer observer = sl_make_observer(context, seeker->scene, &missile);
    sl_entity moved = *entity;
    moved.position = sl_advance(entity->position, entity->velocity, seeker->time);
    bool is_seen = sl_sees_entity(context, &observer, &moved);
    sl_arena_rewind(&context->scratch, mark);
    return is_seen;
}

bool sl_can_lock(sl_context *context, const sl_seeker *seeker, const sl_entity *entity)
{
    return (seeker->range == INFINITY || distance_to(context, seeker, entity) <= seeker->range) &&
           passes_sight(context, seeker, entity);
}

/* Offers an entity that the selector passes. One within `searched` has been offered already. */
static void offer(target_search *search, const sl_entity *entity, double searched)
{
    double distance = distance_to(search->context, search->seeker, entity);
    bool is_better = distance < search->best_distance || (distance == search->best_distance &&
                                                          (!search->best || entity < search->best));
    if (is_better && distance > searched && passes_sight(search->context, search->seeker, entity)) {
        search->best = entity;
        search->best_distance = distance;
    }
}

static double with_rounding(const sl_seeker *seeker, double reach)
{
    return reach + 4 * sl_tolerance(sl_magnitude(seeker->position) + reach);
}

/* False only if a disc around the entity is outside the circle at the seeker's time. */
static bool may_be_within(const sl_seeker *seeker, double radius, const sl_entity *entity,
                          double disc_radius)
{
    sl_vec point = position_relative_to(seeker, entity);
    double rounding = 4 * sl_tolerance(sl_magnitude(point));
    return sl_distance(point, entity->position) <=
           with_rounding(seeker, radius + disc_radius) + rounding;
}

/* Appends the selected entities of one speed class that may be within `radius` of the seeker. */
static void list_within(target_search *search, const sl_speed_class *speeds, double radius,
                        sl_indices *found)
{
    sl_context *context = search->context;
    const sl_seeker *seeker = search->seeker;
    double reach = with_rounding(seeker, radius + DIAGONAL * speeds->top_speed * seeker->time);
    sl_discs discs = {0};
    sl_entity_grid_around(context, speeds->grid, seeker->position, reach, &discs);
    search->found_in_index += discs.count;
    for (size_t i = 0; i < discs.count && sl_spend(context, 1); i++) {
        const sl_disc *disc = discs.items[i];
        const sl_entity *entity = &seeker->selector->set->entities[disc->number];
        if (!sl_is_too_fast(speeds, entity) &&
            may_be_within(seeker, radius, entity, disc->radius) &&
            sl_selects(context, seeker->selector, disc)) {
            SL_PUSH(context, found, disc->number);
        }
    }
}

static void search_circle(target_search *search, const sl_speed_class *speeds, double radius,
                          double searched)
{
    sl_arena_mark mark = sl_arena_save(&search->context->scratch);
    sl_indices near = {0};
    list_within(search, speeds, radius, &near);
    for (size_t i = 0; i < near.count && sl_spend(search->context, 1); i++) {
        offer(search, &search->seeker->selector->set->entities[near.items[i]], searched);
    }
    sl_arena_rewind(&search->context->scratch, mark);
}

/* Searches the slowest class, which has most of the entities, in ever wider circles. Returns false
 * when a scan would be cheaper, as it is when the filter passes few entities. */
static bool search_slowest(target_search *search, const sl_speed_class *slowest)
{
    const sl_seeker *seeker = search->seeker;
    size_t max_found = seeker->selector->set->count / SCAN_ADVANTAGE;
    sl_bounds bounds = slowest->grid->bounds;
    sl_vec inside = {sl_clamp(seeker->position.x, bounds.min.x, bounds.max.x),
                     sl_clamp(seeker->position.y, bounds.min.y, bounds.max.y)};
    double gap = sl_distance(seeker->position, inside);
    double margin = sl_entity_grid_radius_for(slowest->grid, inside, EXPECTED_IN_FIRST_CIRCLE);
    double searched = NOTHING_SEARCHED;
    for (int circle = 0; circle < MAX_CIRCLES && search->found_in_index < max_found; circle++) {
        /* The last circle may have turned up an entity outside it, which bounds the search. */
        double radius = sl_min(gap + margin, search->best_distance);
        search_circle(search, slowest, radius, searched);
        if (search->best_distance <= radius || sl_failed(search->context)) {
            return true;
        }
        searched = radius;
        margin *= CIRCLE_GROWTH;
    }
    return false;
}

static void scan(target_search *search)
{
    const sl_seeker *seeker = search->seeker;
    const sl_entity_set *set = seeker->selector->set;
    for (uint32_t i = 0; i < set->count && sl_spend(search->context, 1); i++) {
        const sl_entity *entity = &set->entities[i];
        if (may_be_within(seeker, search->best_distance, entity, sl_shape_reach(&entity->shape)) &&
            sl_selects_index(search->context, seeker->selector, i)) {
            offer(search, entity, NOTHING_SEARCHED);
        }
    }
}

static const sl_entity *acquire_nearest(target_search *search)
{
    const sl_entity_set *set = search->seeker->selector->set;
    const sl_speed_class slowest = sl_slowest_class(set);
    if (set->count < SCAN_ADVANTAGE || !search_slowest(search, &slowest)) {
        scan(search);
        return search->best;
    }
    for (const sl_speed_class *speeds = slowest.faster; speeds; speeds = speeds->faster) {
        search_circle(search, speeds, search->best_distance, NOTHING_SEARCHED);
    }
    return search->best;
}

static sl_indices sorted_in_range(target_search *search)
{
    const sl_speed_class slowest = sl_slowest_class(search->seeker->selector->set);
    sl_indices near = {0};
    for (const sl_speed_class *speeds = &slowest; speeds; speeds = speeds->faster) {
        list_within(search, speeds, search->seeker->range, &near);
    }
    sl_sort_indices(near.items, near.count);
    return near;
}

static const sl_entity *acquire_first(target_search *search)
{
    sl_context *context = search->context;
    const sl_seeker *seeker = search->seeker;
    const sl_entity_set *set = seeker->selector->set;
    bool has_range = seeker->range < INFINITY;
    sl_indices near = has_range ? sorted_in_range(search) : (sl_indices){0};
    size_t count = has_range ? near.count : set->count;
    for (uint32_t i = 0; i < count && sl_spend(context, 1); i++) {
        uint32_t index = has_range ? near.items[i] : i;
        if (sl_selects_index(context, seeker->selector, index) &&
            sl_can_lock(context, seeker, &set->entities[index])) {
            return &set->entities[index];
        }
    }
    return NULL;
}

const sl_entity *sl_acquire_target(sl_context *context, const sl_seeker *seeker)
{
    if (seeker->acquire == SL_ACQUIRE_NONE || seeker->selector->set->count == 0) {
        return NULL;
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    target_search search = {context, seeker, .best_distance = seeker->range};
    const sl_entity *target =
        seeker->acquire == SL_ACQUIRE_FIRST ? acquire_first(&search) : acquire_nearest(&search);
    sl_arena_rewind(&context->scratch, mark);
    return target;
}
