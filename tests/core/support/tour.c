#include "support/tour.h"

#include "support/harness.h"

typedef struct stop {
    sl_context *context;
    const landscape *land;
    sl_entity observer;
    const sl_entity *other;
    sl_vec near;
    uint64_t *hash;
} stop;

static void mix(const stop *here, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    *here->hash = (*here->hash ^ bits ^ (*here->hash >> 29)) * UINT64_C(0x100000001b3);
}

static void mix_point(const stop *here, sl_vec point)
{
    mix(here, point.x);
    mix(here, point.y);
}

static sl_status look(const stop *here)
{
    sl_entity target = *here->other;
    target.position = here->near;
    sl_sighting sighting = {0};
    sl_status status =
        sl_visible(here->context, here->land->scene, &here->observer, &target, true, &sighting);
    mix(here, sighting.verdict);
    mix(here, sighting.angle);
    mix(here, sighting.exposure);
    return status;
}

static sl_status look_around(const stop *here)
{
    sl_entity_list seen = {0};
    sl_status status =
        sl_seen(here->context, here->land->scene, &here->observer, &(sl_filter){0}, &seen);
    for (size_t i = 0; status == SL_OK && i < seen.count; i++) {
        mix(here, (double)seen.items[i]->id.number);
    }
    return status;
}

static sl_status view(const stop *here)
{
    sl_region region = {0};
    sl_status status = sl_view(here->context, here->land->scene, &here->observer, 0, &region);
    for (size_t i = 0; status == SL_OK && i < region.point_count; i++) {
        mix_point(here, region.points[i]);
    }
    mix(here, region.area);
    return status;
}

static sl_status cast_columns(const stop *here)
{
    enum { RAYS = 70 };
    double rays[4 * RAYS];
    double fractions[RAYS] = {0};
    for (size_t i = 0; i < RAYS; i++) {
        sl_vec ends[] = {here->near, landscape_point(here->land)};
        memcpy(&rays[4 * i], ends, sizeof ends);
    }
    sl_status status =
        sl_cast_rays(here->context, here->land->scene, SL_SHOTS, rays, RAYS, fractions);
    for (size_t i = 0; i < RAYS; i++) {
        mix(here, fractions[i]);
    }
    return status;
}

static sl_status cast(const stop *here)
{
    sl_cast_query query = {here->observer.position, here->near, here->other->shape, SL_SHOTS,
                           .all = random_below(2)};
    sl_hit_list hits = {0};
    sl_status status = sl_cast(here->context, here->land->scene, &query, &hits);
    for (size_t i = 0; status == SL_OK && i < hits.count; i++) {
        mix_point(here, hits.items[i].contact.point);
        mix_point(here, hits.items[i].contact.normal);
    }
    return status;
}

static sl_status bounce(const stop *here)
{
    sl_reflect_query query = {here->near,
                              sl_sub(here->observer.position, here->near),
                              2,
                              here->other->shape.radius,
                              .restitution = 0.9,
                              .max_bounces = 9};
    sl_reflection reflection = {.remaining = 0};
    sl_status status = sl_reflect(here->context, here->land->scene, &query, &reflection);
    mix_point(here, reflection.position);
    mix_point(here, reflection.velocity);
    return status;
}

static sl_status slide(const stop *here)
{
    sl_move_query query = {here->near, sl_sub(here->observer.position, here->near),
                           here->other->shape, .skin = 0};
    sl_movement movement = {.contact_count = 0};
    sl_status status = sl_move(here->context, here->land->scene, &query, &movement);
    mix_point(here, movement.position);
    return status;
}

static sl_status launch(const stop *here)
{
    sl_home_query query = {.missile = {here->near, 10, here->land->unit, 200, .lifetime = 9},
                           .dt = 1};
    query.missile.guidance = (sl_guidance)random_below(3);
    query.want_path = true;
    sl_flight flight = {.time = 0};
    sl_status status = sl_home(here->context, here->land->scene, &query, &flight);
    mix_point(here, flight.missile.position);
    mix(here, flight.missile.heading);
    return status;
}

static sl_status find_nearest(const stop *here)
{
    sl_nearest_query query = {here->near, 5, here->land->unit * 4, .of_walls = random_below(2)};
    query.only_visible = random_below(2);
    sl_neighbor_list nearest = {0};
    sl_status status = sl_nearest(here->context, here->land->scene, &query, &nearest);
    for (size_t i = 0; status == SL_OK && i < nearest.count; i++) {
        mix_point(here, nearest.items[i].point);
    }
    return status;
}

static sl_status relate(const stop *here)
{
    sl_relation relation = {0};
    sl_status status =
        sl_relate(here->context, &here->observer.shape, &here->other->shape, &relation);
    mix(here, relation.depth);
    mix_point(here, relation.normal);
    return status;
}

sl_status tour(sl_context *context, const landscape *land, uint64_t seed, size_t visits,
               uint64_t *hash)
{
    sl_status (*const queries[])(const stop *) = {
        look, look_around, view, cast_columns, cast, bounce, slide, launch, find_nearest, relate};
    sl_status status = SL_OK;
    random_seed(seed);
    for (size_t visit = 0; visit < visits && status == SL_OK; visit++) {
        stop here = {.context = context, .land = land};
        here.hash = hash;
        here.observer = land->entities[random_below(land->entity_count)];
        here.observer.facing = sl_direction(random_between(0, 360));
        here.observer.fov = 60 * (double)(1 + random_below(6));
        here.observer.range = 6 * land->unit;
        here.other = &land->entities[random_below(land->entity_count)];
        here.near = landscape_point_near(land, here.observer.position);
        for (size_t i = 0; i < COUNT(queries) && status == SL_OK; i++) {
            sl_context_reset(context);
            status = queries[i](&here);
        }
    }
    return status;
}
