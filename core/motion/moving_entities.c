/* Searches each speed class of the entity index as widely as its entities can move. */
#include "motion/moving_entities.h"

#include "geometry/tolerance.h"

/* False only if the disc around the moving entity stays out of reach for the whole leg. */
static bool may_come_within(const sl_leg *leg, double reach, const sl_entity *entity,
                            const sl_disc *disc)
{
    sl_ray ray = sl_leg_relative_to(leg, entity);
    double rounding = sl_tolerance(sl_magnitude(ray.from) + reach);
    sl_swept_box swept = sl_swept_box_along(ray.from, ray.to, reach + rounding);
    return sl_swept_box_may_intersect(&swept, disc->center, disc->center, disc->radius);
}

static sl_indices search_classes(sl_context *context, const sl_selector *selector,
                                 const sl_leg *leg, sl_vec end, double reach)
{
    const sl_entity_set *set = selector->set;
    const sl_speed_class slowest = sl_slowest_class(set);
    sl_indices owners = {0};
    sl_discs discs = {0};
    for (const sl_speed_class *speeds = &slowest; speeds; speeds = speeds->faster) {
        double drift = speeds->top_speed * (leg->start_time + leg->duration);
        sl_swept_box swept = sl_swept_box_along(leg->from, end, reach + drift);
        discs.count = 0;
        sl_entity_grid_gather(context, speeds->grid, &swept, &discs);
        for (size_t i = 0; i < discs.count; i++) {
            const sl_disc *disc = discs.items[i];
            const sl_entity *entity = &set->entities[disc->number];
            if (!sl_is_too_fast(speeds, entity) && may_come_within(leg, reach, entity, disc) &&
                sl_selects(context, selector, disc)) {
                SL_PUSH(context, &owners, SL_ENTITY_OWNER | disc->number);
            }
        }
    }
    sl_sort_indices(owners.items, owners.count);
    return owners;
}

sl_indices sl_entities_near_leg(sl_context *context, const sl_obstacles *obstacles,
                                const sl_leg *leg, sl_vec end, double reach)
{
    sl_indices owners = {0};
    if (obstacles->entities && obstacles->entities->set->count > 0) {
        owners = search_classes(context, obstacles->entities, leg, end, reach);
    }
    if (obstacles->extra) {
        SL_PUSH(context, &owners, SL_EXTRA_OWNER);
    }
    return owners;
}
