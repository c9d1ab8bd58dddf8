/* sl_move: pushes a body out of any overlap, then moves it and slides it along what it meets. */
#include "geometry/check.h"
#include "geometry/tolerance.h"
#include "motion/depenetrate.h"
#include "motion/safe_position.h"
#include "scene/wall_filter.h"

enum { MAX_SLIDES = 256 };

typedef struct slider {
    sl_context *context;
    sl_vec by;
    sl_vec position, rest;
    sl_contacts contacts;
    SL_LIST(sl_vec) corners;
    sl_vec offset, last_corner;
    SL_LIST(sl_vec) held; /* the normals met since it last got anywhere */
} slider;

static void note_contact(slider *state, const sl_contact *contact)
{
    for (size_t i = 0; i < state->contacts.count; i++) {
        const sl_contact *known = &state->contacts.items[i];
        if (known->wall == contact->wall && known->entity == contact->entity &&
            sl_dot(known->normal, contact->normal) > 1 - SL_DIRECTION_ERROR) {
            return;
        }
    }
    SL_PUSH(state->context, &state->contacts, *contact);
}

static bool goes_against(sl_vec move, sl_vec direction)
{
    return sl_dot(sl_unit(move), direction) < -SL_DIRECTION_ERROR;
}

/* Turns what is left of the move along the contact. Returns whether sliding may go on. */
static bool deflect(slider *state, sl_vec normal)
{
    sl_vec along = sl_left(normal);
    state->rest = sl_scale(along, sl_dot(state->rest, along));
    double onward = sl_dot(state->rest, state->by);
    if (onward <= sl_dot(state->by, state->by) * (SL_DIRECTION_ERROR * SL_DIRECTION_ERROR)) {
        return false;
    }
    for (size_t i = 0; i < state->held.count; i++) {
        if (goes_against(state->rest, state->held.items[i])) {
            return false;
        }
    }
    SL_PUSH(state->context, &state->held, normal);
    return true;
}

static void slide(slider *state, const sl_obstacles *obstacles, const sl_body *body)
{
    for (size_t slides = 0; slides < MAX_SLIDES && sl_spend(state->context, 16); slides++) {
        sl_leg leg = {.from = state->position, .to = sl_add(state->position, state->rest)};
        sl_impact impact;
        if (!sl_vec_equal(leg.from, state->last_corner)) {
            state->last_corner = leg.from;
            SL_PUSH(state->context, &state->corners, sl_sub(leg.from, state->offset));
        }
        if (!sl_advance_body(state->context, obstacles, body, &leg, &state->position, &impact)) {
            return;
        }
        note_contact(state, &impact.contact);
        double size = sl_max(sl_magnitude(leg.from), sl_edge_magnitude(&impact.edge));
        if (sl_distance(leg.from, state->position) > 64 * sl_tolerance(size)) {
            state->held.count = 0;
        }
        state->rest = sl_scale(state->rest, 1 - impact.fraction);
        if (!deflect(state, impact.contact.normal)) {
            return;
        }
    }
}

static sl_movement move(sl_context *context, const sl_scene *scene, const sl_move_query *query)
{
    sl_selector selector = sl_select(context, scene->entities, &query->filter);
    sl_obstacles obstacles = {
        .scene = sl_without_walls(context, scene, query->options.exclude_walls),
        .channel = sl_query_channel(scene, query->options.channel, SL_MOTION),
        .entities = query->filter.has_layers ? &selector : NULL,
    };
    sl_body body = {query->shape, query->skin};
    sl_vec offset = sl_take_point_offset(&body, query->position);
    slider state = {.context = context, .by = query->by, .rest = query->by};
    state.position = sl_depenetrate(context, &obstacles, &body, sl_add(query->position, offset),
                                    query->by, &state.contacts);
    sl_vec shrunk_offset = sl_take_point_offset(&body, state.position); /* if it was stuck */
    state.position = sl_add(state.position, shrunk_offset);
    offset = sl_add(offset, shrunk_offset);
    state.offset = offset;
    state.last_corner = sl_add(query->position, offset);
    slide(&state, &obstacles, &body);
    return (sl_movement){
        sl_remove_offset(context, &obstacles, state.position, offset, query->position),
        SL_KEEP(context, &state.contacts), state.contacts.count, SL_KEEP(context, &state.corners),
        state.corners.count};
}

sl_status sl_move(sl_context *context, const sl_scene *scene, const sl_move_query *query,
                  sl_movement *movement)
{
    sl_arena_mark mark = sl_begin(context);
    if (sl_check_vector(context, "position", query->position) &&
        sl_check_vector(context, "by", query->by) && sl_check_shape(context, &query->shape) &&
        sl_check_amount(context, "skin", query->skin) &&
        sl_check_channel(context, query->options.channel)) {
        *movement = move(context, scene, query);
        sl_check_arrival(context, movement->position);
    }
    return sl_end(context, mark);
}
