/* sl_mirror and sl_reflect: a ball that bounces among walls and entities. */
#include "geometry/check.h"
#include "motion/depenetrate.h"
#include "motion/disc_sweep.h"
#include "motion/safe_position.h"
#include "motion/wedge.h"
#include "scene/wall_filter.h"

/* A ball sliding along a wall can meet it again by rounding, without a bounce. */
enum { MAX_GRAZES = 64 };

/* The error in a mirrored velocity, as a share of its size: eight roundings. */
#define MIRROR_ERROR 0x1p-50

sl_vec sl_mirror(sl_vec velocity, sl_vec normal, double restitution, double friction)
{
    /* Scaling by a power of two, unlike normalising, keeps simple cases exact. */
    double size = sl_magnitude(normal);
    if (size < 0.5 || size > 1) {
        int exponent = 0;
        (void)frexp(size, &exponent);
        normal = (sl_vec){ldexp(normal.x, -exponent), ldexp(normal.y, -exponent)};
    }
    if (sl_is_zero(normal)) {
        return velocity;
    }
    if (normal.x == 0 || normal.y == 0) {
        normal = sl_unit(normal);
    }
    sl_vec into = sl_scale(normal, sl_dot(velocity, normal) / sl_dot(normal, normal));
    sl_vec along = sl_sub(velocity, into);
    return sl_sub(sl_scale(along, 1 - friction), sl_scale(into, restitution));
}

typedef struct ball {
    sl_context *context;
    const sl_reflect_query *query;
    sl_obstacles obstacles;
    sl_body body;
    sl_vec position, velocity;
    double time;
    SL_LIST(sl_bounce) bounces;
    const sl_bounce *hit;
} ball;

static sl_vec surface_velocity(const sl_contact *contact)
{
    return contact->entity ? contact->entity->velocity : (sl_vec){0, 0};
}

static bool is_approaching(const ball *state, const sl_contact *contact)
{
    sl_vec relative = sl_sub(state->velocity, surface_velocity(contact));
    return sl_dot(relative, contact->normal) < -sl_magnitude(relative) * MIRROR_ERROR;
}

static sl_surface surface_of(const ball *state, const sl_contact *contact)
{
    double of_wall = contact->wall ? contact->wall->restitution : 1;
    return (sl_surface){contact->normal, state->query->restitution * of_wall,
                        state->query->friction};
}

/* The surface of the last bounce, if the ball still touches it and it moves along with `contact`.
 */
static const sl_contact *other_side(const ball *state, const sl_contact *contact)
{
    if (state->bounces.count == 0) {
        return NULL;
    }
    const sl_bounce *last = &state->bounces.items[state->bounces.count - 1];
    sl_vec drift = surface_velocity(contact);
    sl_vec expected = sl_advance(last->position, drift, state->time - last->time);
    double size =
        sl_magnitude(state->query->position) + sl_magnitude(state->position) + state->query->radius;
    bool is_near =
        sl_magnitude(sl_sub(state->position, expected)) <= SL_SLOP_TOLERANCES * sl_tolerance(size);
    return is_near && sl_vec_equal(surface_velocity(&last->contact), drift) ? &last->contact : NULL;
}

static void bounce(ball *state, const sl_contact *contact)
{
    sl_surface surface = surface_of(state, contact);
    sl_vec relative = sl_sub(state->velocity, surface_velocity(contact));
    relative = sl_mirror(relative, surface.normal, surface.restitution, surface.friction);
    const sl_contact *other = other_side(state, contact);
    if (other) {
        sl_surface next = surface_of(state, other);
        sl_wedge_traps(&next, &surface, &relative);
    }
    state->velocity = sl_add(relative, surface_velocity(contact));
    double speed = sl_magnitude(state->velocity);
    if (speed > SL_MAX_MAGNITUDE) { /* a restitution above 1 would soon overflow */
        state->velocity = sl_scale(state->velocity, SL_MAX_MAGNITUDE / speed * (1 - MIRROR_ERROR));
    }
    SL_PUSH(state->context, &state->bounces, (sl_bounce){*contact, state->time, state->position});
}

static void end_at(ball *state, const sl_contact *contact)
{
    const sl_bounce hit = {*contact, state->time, state->position};
    state->hit = sl_duplicate(state->context, &state->context->results, &hit, 1, sizeof hit);
}

/* Pushes the ball out of what it overlaps. With `stop`, an entity that it overlaps is hit instead.
 */
static void launch(ball *state)
{
    const sl_reflect_query *query = state->query;
    sl_obstacles pushing = state->obstacles;
    pushing.entities = query->stop ? NULL : pushing.entities;
    sl_depenetration freed = sl_depenetrate(state->context, &pushing, &state->body, query->position,
                                            query->velocity, SL_DEFAULT_PUSH);
    state->position = freed.position;
    state->obstacles.overlaps = pushing.overlaps;
    const sl_contacts supports = freed.stuck ? (sl_contacts){0} : freed.contacts;
    for (size_t i = 0; i < supports.count && state->bounces.count < query->max_bounces; i++) {
        if (is_approaching(state, &supports.items[i])) {
            bounce(state, &supports.items[i]);
        }
    }
    if (query->stop) {
        const sl_obstacles targets = {pushing.scene, .entities = state->obstacles.entities};
        const sl_leg here = {state->position, state->position, .may_start_inside = true};
        sl_impact impact;
        if (sl_trace(state->context, &targets, &state->body, &here, &impact) && impact.inside) {
            impact.contact.normal = sl_unit(sl_negate(state->velocity));
            end_at(state, &impact.contact);
        }
    }
}

static sl_leg rest_of_flight(const ball *state)
{
    double left = state->query->dt - state->time;
    return (sl_leg){state->position, sl_advance(state->position, state->velocity, left),
                    state->time, left, false};
}

/* Most balls start free, and one sweep shows that too. The others are launched, and not yet swept.
 */
static sl_disc_outcome take_off(ball *state, sl_impact *impact)
{
    sl_leg leg = rest_of_flight(state);
    leg.may_start_inside = true;
    sl_disc_outcome outcome = SL_DISC_UNSURE;
    if (leg.duration > 0) {
        outcome = sl_sweep_disc(state->context, &state->obstacles, &state->body, &leg,
                                &state->position, impact);
    }
    if (outcome == SL_DISC_UNSURE) {
        launch(state);
    }
    return outcome;
}

/* Returns the time that was not used. */
static double fly(ball *state)
{
    const sl_reflect_query *query = state->query;
    sl_impact impact;
    sl_disc_outcome first = take_off(state, &impact);
    if (first == SL_DISC_ARRIVED) {
        return 0;
    }
    bool is_swept = first == SL_DISC_STOPPED;
    size_t grazes = 0;
    while (!state->hit && state->time < query->dt && sl_spend(state->context, 16)) {
        double left = query->dt - state->time;
        if (grazes == MAX_GRAZES) {
            state->velocity = (sl_vec){0, 0};
            return 0;
        }
        if (state->bounces.count >= query->max_bounces && query->max_bounces > 0) {
            return left;
        }
        const sl_leg leg = rest_of_flight(state);
        if (!is_swept && !sl_advance_body(state->context, &state->obstacles, &state->body, &leg,
                                          &state->position, &impact)) {
            return 0;
        }
        is_swept = false;
        state->time = sl_min(state->time + left * impact.fraction, query->dt);
        if (query->stop && impact.contact.entity) {
            end_at(state, &impact.contact);
            break;
        }
        if (sl_lift_off_line(state->context, &state->obstacles, &state->body, &leg, &impact,
                             &state->position) ||
            !is_approaching(state, &impact.contact)) {
            grazes++;
        } else if (query->max_bounces == 0) {
            break;
        } else {
            bounce(state, &impact.contact);
            grazes = 0;
        }
    }
    return query->dt - state->time;
}

static void reflect(sl_context *context, const sl_scene *scene, const sl_reflect_query *query,
                    sl_reflection *reflection)
{
    sl_selector selector = sl_select(context, scene->entities, &query->filter);
    ball state = {
        .context = context,
        .query = query,
        .obstacles = {.scene = sl_without_walls(context, scene, query->exclude_walls),
                      .channel = sl_query_channel(scene, query->channel, SL_MOTION),
                      .entities = query->filter.has_layers || query->stop ? &selector : NULL},
        .body = {sl_circle((sl_vec){0, 0}, query->radius), query->skin},
        .position = query->position,
        .velocity = query->velocity,
    };
    double remaining = fly(&state);
    *reflection =
        (sl_reflection){state.position,      state.velocity, SL_KEEP(context, &state.bounces),
                        state.bounces.count, remaining,      state.hit};
}

sl_status sl_reflect(sl_context *context, const sl_scene *scene, const sl_reflect_query *query,
                     sl_reflection *reflection)
{
    sl_arena_mark mark = sl_begin(context);
    if (sl_check_vector(context, "position", query->position) &&
        sl_check_vector(context, "velocity", query->velocity) &&
        sl_check_amount(context, "dt", query->dt) &&
        sl_check_amount(context, "radius", query->radius) &&
        sl_check_amount(context, "skin", query->skin) &&
        sl_check_amount(context, "restitution", query->restitution) &&
        sl_check_between(context, "friction", query->friction, 0, 1) &&
        sl_check_channel(context, query->channel)) {
        reflect(context, scene, query, reflection);
        sl_check_arrival(context, reflection->position);
    }
    return sl_end(context, mark);
}
