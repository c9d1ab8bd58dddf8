/* sl_move: pushes a body out of any overlap, then moves it and slides it along what it meets. */
#include "geometry/check.h"
#include "geometry/width.h"
#include "motion/character.h"
#include "motion/neighborhood.h"
#include "motion/safe_position.h"
#include "scene/wall_filter.h"

/* Both are in multiples of the body's extent. */
#define SHORT_MOVE 2.0
#define ROOM_FOR_NUDGES (1.0 / 128)

static bool is_character(const sl_move_options *options)
{
    return !sl_is_zero(options->up);
}

static double max_push_of(sl_context *context, const sl_move_options *options, const sl_body *body)
{
    if (options->has_max_push) {
        return options->max_push;
    }
    return is_character(options) ? sl_max(sl_least_width(context, &body->shape) / 2, body->skin)
                                 : SL_DEFAULT_PUSH;
}

/* A move within concave overlaps is checked only at its end, so it must be too short to skip a
 * wall. */
static sl_vec shorten(sl_vec by, const sl_overlaps *overlaps, const sl_body *body)
{
    double longest = sl_deepest_overlap(overlaps)->depth + sl_body_extent(body) / 2;
    return sl_length(by) > longest ? sl_scale(sl_unit(by), longest) : by;
}

static void move_from_start(sl_mover *mover, const sl_move_options *options, sl_vec by,
                            sl_movement *movement)
{
    if (is_character(options)) {
        movement->grounded = sl_move_character(mover, options, by, &movement->ground);
    } else {
        sl_slide_body(mover, by);
    }
}

static void move_within_overlaps(sl_mover *mover, const sl_move_options *options, sl_vec by,
                                 sl_movement *movement)
{
    const sl_mover start = *mover;
    move_from_start(mover, options, shorten(by, mover->obstacles->overlaps, mover->body), movement);
    if (sl_goes_deeper(mover->context, mover->obstacles, mover->body, mover->position)) {
        *mover = start;
        move_from_start(mover, options, (sl_vec){0, 0}, movement);
    }
}

/* The mover lists the start of every leg. The path's own start is no corner, unless it was pushed.
 */
static void keep_corners(const sl_mover *mover, sl_vec start, sl_vec offset, sl_movement *movement)
{
    size_t first = mover->corners.count > 0 && sl_vec_equal(mover->corners.items[0], start);
    size_t count = mover->corners.count - first;
    sl_vec *corners = count > 0 ? SL_RESULT(mover->context, sl_vec, count) : NULL;
    for (size_t i = 0; corners && i < count; i++) {
        corners[i] = sl_sub(mover->corners.items[first + i], offset);
    }
    movement->corners = corners;
    movement->corner_count = corners ? count : 0;
}

static void move_among(sl_context *context, sl_obstacles *obstacles, const sl_move_query *query,
                       sl_movement *movement)
{
    const sl_move_options *options = &query->options;
    sl_body body = {query->shape, query->skin};
    sl_vec offset = sl_take_point_offset(&body, query->position);
    sl_vec start = sl_add(query->position, offset);
    sl_vec arrival = query->by;
    if (is_character(options)) {
        arrival = sl_negate(options->up); /* a centre on a line goes above it */
        body.skin = sl_body_is_point(&body, start) ? sl_point_clearance(obstacles->scene, start)
                                                   : body.skin;
    }
    sl_depenetration freed = sl_depenetrate(context, obstacles, &body, start, arrival,
                                            max_push_of(context, options, &body));
    sl_mover mover = {context, obstacles, &body, freed.position, .contacts = freed.contacts};
    *movement = (sl_movement){.stuck = freed.stuck, .is_character = is_character(options)};
    if (obstacles->overlaps && obstacles->overlaps->is_inexact) {
        move_within_overlaps(&mover, options, query->by, movement);
    } else {
        move_from_start(&mover, options, query->by, movement);
    }
    movement->position =
        sl_remove_offset(context, obstacles, mover.position, offset, query->position);
    movement->contacts = SL_KEEP(context, &mover.contacts);
    movement->contact_count = mover.contacts.count;
    keep_corners(&mover, start, offset, movement);
}

/* Lists what the body can reach, unless the move is so long that most of that is out of its way. */
static bool list_neighborhood(sl_context *context, const sl_obstacles *obstacles,
                              const sl_move_query *query, sl_neighborhood *near)
{
    const sl_body body = {query->shape, query->skin};
    const sl_bounds own = sl_body_bounds(&body);
    double extent = sl_bounds_extent(own) + 2 * body.skin;
    double travel = sl_length(query->by);
    if (travel > SHORT_MOVE * extent || sl_body_is_point(&body, query->position)) {
        return false;
    }
    double reach = body.skin + travel + extent * ROOM_FOR_NUDGES;
    if (is_character(&query->options)) {
        reach += sl_min(sl_max(query->options.step, query->options.snap), extent) +
                 extent * SL_GROUND_PROBE;
    }
    const sl_bounds start = {sl_add(own.min, query->position), sl_add(own.max, query->position)};
    near->bounds = sl_bounds_grow(start, reach);
    const sl_swept_box region =
        sl_swept_box_grow(sl_swept_box_of(start, (sl_vec){0, 0}), reach * (1 + SL_FORMULA_ERROR));
    return sl_list_neighbors(context, obstacles, &region, 0, near);
}

static bool is_in_the_open(sl_context *context, const sl_obstacles *obstacles,
                           const sl_move_query *query)
{
    const sl_neighborhood *near = obstacles->neighborhood;
    return near && near->edges.count == 0 && !near->lacks_entities &&
           !is_character(&query->options) &&
           !sl_is_in_polygon(context, obstacles->scene, obstacles->channel,
                             sl_bounds_center(near->bounds));
}

static void move(sl_context *context, const sl_scene *scene, const sl_move_query *query,
                 sl_movement *movement)
{
    const sl_move_options *options = &query->options;
    sl_selector selector = sl_select(context, scene->entities, &query->filter);
    sl_obstacles obstacles = {
        .scene = sl_without_walls(context, scene, options->exclude_walls),
        .channel = sl_query_channel(scene, options->channel, SL_MOTION),
        .entities = query->filter.has_layers ? &selector : NULL,
        .has_platforms = is_character(options),
    };
    sl_neighborhood near;
    obstacles.neighborhood = list_neighborhood(context, &obstacles, query, &near) ? &near : NULL;
    if (is_in_the_open(context, &obstacles, query)) {
        *movement = (sl_movement){.position = sl_add(query->position, query->by)};
    } else {
        move_among(context, &obstacles, query, movement);
    }
}

static bool check_options(sl_context *context, const sl_move_options *options)
{
    return sl_check_channel(context, options->channel) &&
           (!options->has_max_push || sl_check_limit(context, "max_push", options->max_push)) &&
           (!is_character(options) ||
            (sl_check_vector(context, "up", options->up) &&
             sl_check_between(context, "max_slope", options->max_slope, 0, 90) &&
             sl_check_amount(context, "step", options->step) &&
             sl_check_amount(context, "snap", options->snap)));
}

sl_status sl_move(sl_context *context, const sl_scene *scene, const sl_move_query *query,
                  sl_movement *movement)
{
    sl_arena_mark mark = sl_begin(context);
    if (sl_check_vector(context, "position", query->position) &&
        sl_check_vector(context, "by", query->by) && sl_check_shape(context, &query->shape) &&
        sl_check_amount(context, "skin", query->skin) && check_options(context, &query->options)) {
        move(context, scene, query, movement);
        sl_check_arrival(context, movement->position);
    }
    return sl_end(context, mark);
}
