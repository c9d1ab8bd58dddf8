/* sl_mirror and sl_reflect: a ball that bounces among walls and entities. */
#include "geometry/check.h"
#include "motion/depenetrate.h"
#include "motion/safe_position.h"

/* A ball sliding along a wall can meet it again by rounding, without a bounce. */
enum { MAX_GRAZES = 64 };

/* The error in a mirrored velocity, as a share of its size: eight roundings. */
#define MIRROR_ERROR 0x1p-50

sl_vec sl_mirror(sl_vec velocity, sl_vec normal, double restitution, double friction)
{
    /* Scaling by a power of two, unlike normalising, keeps simple cases exact. */
    int exponent = 0;
    (void)frexp(sl_magnitude(normal), &exponent);
    normal = (sl_vec){ldexp(normal.x, -exponent), ldexp(normal.y, -exponent)};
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
    sl_vec position, velocity;
    double time;
    SL_LIST(sl_bounce) bounces;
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

static void bounce(ball *state, const sl_contact *contact)
{
    double restitution =
        state->query->restitution * (contact->wall ? contact->wall->restitution : 1);
    sl_vec relative = sl_sub(state->velocity, surface_velocity(contact));
    relative = sl_mirror(relative, contact->normal, restitution, state->query->friction);
    state->velocity = sl_add(relative, surface_velocity(contact));
    double speed = sl_magnitude(state->velocity);
    if (speed > SL_MAX_MAGNITUDE) { /* a restitution above 1 would soon overflow */
        state->velocity = sl_scale(state->velocity, SL_MAX_MAGNITUDE / speed * (1 - MIRROR_ERROR));
    }
    SL_PUSH(state->context, &state->bounces, (sl_bounce){*contact, state->time, state->position});
}

/* Returns the time left when the bounces ran out. */
static double fly(ball *state, const sl_obstacles *obstacles, const sl_body *body)
{
    const sl_reflect_query *query = state->query;
    size_t grazes = 0;
    while (state->time < query->dt && grazes < MAX_GRAZES && sl_spend(state->context, 16)) {
        double left = query->dt - state->time;
        if (state->bounces.count >= query->max_bounces && query->max_bounces > 0) {
            return left;
        }
        sl_leg leg = {state->position, sl_advance(state->position, state->velocity, left),
                      state->time, left, false};
        sl_impact impact;
        if (!sl_advance_body(state->context, obstacles, body, &leg, &state->position, &impact)) {
            return 0;
        }
        state->time = sl_min(state->time + left * impact.fraction, query->dt);
        if (!is_approaching(state, &impact.contact)) {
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

static sl_reflection reflect(sl_context *context, const sl_scene *scene,
                             const sl_reflect_query *query)
{
    sl_selector selector = sl_select(context, scene->entities, &query->filter);
    sl_obstacles obstacles = {scene, SL_MOTION, query->filter.has_layers ? &selector : NULL, NULL};
    sl_body body = {sl_circle((sl_vec){0, 0}, query->radius), query->skin};
    ball state = {.context = context, .query = query, .velocity = query->velocity};

    sl_contacts supports = {0};
    state.position =
        sl_depenetrate(context, &obstacles, &body, query->position, query->velocity, &supports);
    for (size_t i = 0; i < supports.count && state.bounces.count < query->max_bounces; i++) {
        if (is_approaching(&state, &supports.items[i])) {
            bounce(&state, &supports.items[i]);
        }
    }
    double remaining = fly(&state, &obstacles, &body);
    return (sl_reflection){state.position, state.velocity, SL_KEEP(context, &state.bounces),
                           state.bounces.count, remaining};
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
        sl_check_between(context, "friction", query->friction, 0, 1)) {
        *reflection = reflect(context, scene, query);
        sl_check_arrival(context, reflection->position);
    }
    return sl_end(context, mark);
}
