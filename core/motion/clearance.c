/* Lists the obstacles around a moving point, and bounds how soon it can reach one. */
#include "motion/clearance.h"

#include "motion/moving_entities.h"

/* Obstacles are grown by this share of the coordinates' size. It covers one rounding of the
 * position and of the time for each of 2^22 legs, which is more than any flight has. */
#define DRIFT 0x1p-30

/* Keeps the margins above the tolerances that do not scale, such as the probe of a launch. */
#define MIN_SIZE 0x1p-20

static void list_edges(sl_clearance *clearance, sl_edges edges, double size)
{
    for (size_t i = 0; i < edges.count; i++) {
        const sl_edge *edge = &edges.items[i];
        sl_vec span = sl_sub(edge->b, edge->a);
        double margin = DRIFT * (size + sl_edge_magnitude(edge));
        double square = sl_dot(span, span);
        /* An edge shorter than its margin is taken as a point, which spares a division by 0. */
        clearance->edges[i] = (sl_nearby_edge){
            edge->a, span, square > margin * margin ? 1 / square : 0, edge->radius + 2 * margin};
    }
    clearance->edge_count = edges.count;
}

static sl_nearby_entity nearby_entity(const sl_entity *entity, const sl_roamer *roamer, double size,
                                      double horizon)
{
    double speed = sl_length(entity->velocity);
    double radius = roamer->radius + sl_shape_reach(&entity->shape);
    double margin = DRIFT * (size + sl_magnitude(entity->position) + radius + speed * horizon);
    return (sl_nearby_entity){entity->position, entity->velocity, radius + margin,
                              roamer->speed + speed};
}

void sl_list_nearby(sl_context *context, sl_clearance *clearance, const sl_obstacles *obstacles,
                    const sl_roamer *roamer, double horizon)
{
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_vec here = roamer->position;
    double size = sl_magnitude(here) + roamer->speed * horizon + MIN_SIZE;
    double reach = roamer->speed * (horizon - roamer->time) + DRIFT * size;
    sl_swept_box around = sl_swept_box_along(here, here, reach);
    sl_edges edges = sl_walls_in_way(context, obstacles, &around, NULL);
    sl_leg stay = {
        .from = here, .to = here, .start_time = roamer->time, .duration = horizon - roamer->time};
    sl_indices owners =
        sl_entities_near_leg(context, obstacles, &stay, here, reach + roamer->radius);

    clearance->speed = roamer->speed;
    clearance->horizon = horizon;
    clearance->is_crowded = edges.count > SL_MAX_NEARBY || owners.count > SL_MAX_NEARBY;
    if (!clearance->is_crowded) {
        list_edges(clearance, edges, size);
        for (size_t i = 0; i < owners.count; i++) {
            const sl_entity *entity = sl_entity_of(obstacles, owners.items[i]);
            clearance->entities[i] = nearby_entity(entity, roamer, size, horizon);
        }
        clearance->entity_count = owners.count;
    }
    sl_arena_rewind(&context->scratch, mark);
}

double sl_clear_of_walls_until(const sl_clearance *clearance, sl_vec position, double time)
{
    if (clearance->is_crowded) {
        return time;
    }
    double nearest = INFINITY;
    for (size_t i = 0; i < clearance->edge_count; i++) {
        const sl_nearby_edge *edge = &clearance->edges[i];
        sl_vec offset = sl_sub(position, edge->start);
        double along = sl_clamp(sl_dot(offset, edge->span) * edge->inverse_square, 0, 1);
        sl_vec gap = sl_advance(offset, edge->span, -along);
        nearest = sl_min(nearest, sqrt(sl_dot(gap, gap)) - edge->radius);
    }
    return nearest > 0 ? sl_min(time + nearest / clearance->speed, clearance->horizon) : time;
}

double sl_clear_of_entities_until(const sl_clearance *clearance, sl_vec position, double time)
{
    if (clearance->is_crowded) {
        return time;
    }
    double until = clearance->horizon;
    for (size_t i = 0; i < clearance->entity_count; i++) {
        const sl_nearby_entity *entity = &clearance->entities[i];
        sl_vec gap = sl_sub(sl_advance(entity->position, entity->velocity, time), position);
        double distance = sqrt(sl_dot(gap, gap)) - entity->radius;
        until = sl_min(until, distance > 0 ? time + distance / entity->closing_speed : time);
    }
    return until;
}
