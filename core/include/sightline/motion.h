/*
 * Rays and moving bodies. Everything is swept, so nothing tunnels, and a returned position lies on
 * the side of the wall that it came from, so it can be fed back. Lists live in the context.
 */
#ifndef SIGHTLINE_MOTION_H
#define SIGHTLINE_MOTION_H

#include <sightline/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What was met: a wall or an entity, and the other is NULL. */
typedef struct sl_contact {
    const sl_wall *wall;
    const sl_entity *entity;
    sl_vec point;
    sl_vec normal; /* unit, pointing back at the mover */
} sl_contact;

typedef struct sl_cast_query {
    sl_vec from, to;
    sl_shape shape;     /* relative to `from`; zeroed for a ray */
    sl_channel channel; /* meets the walls that block any of these; 0 means SL_SHOTS */
    bool all;           /* one hit for each thing on the way, in place of the first alone */
    sl_filter filter;
    sl_id_list exclude_walls;
} sl_cast_query;

/* A ray on SL_SHOTS that stops at its first hit. Set `from` and `to`. */
sl_cast_query sl_default_cast_query(void);

typedef struct sl_hit {
    sl_contact contact;
    double distance;
    double fraction;
    bool inside;     /* the cast began inside it */
    sl_vec position; /* where the body or ray stops; safe to feed back */
} sl_hit;

typedef struct sl_hit_list {
    const sl_hit *items; /* nearest first; in a tie, walls before entities, then the earlier */
    size_t count;
} sl_hit_list;

sl_status sl_cast(sl_context *context, const sl_scene *scene, const sl_cast_query *query,
                  sl_hit_list *hits);

/* For each ray (x0, y0, x1, y1), writes the fraction at which it hits a wall, or -1. The channel is
 * as in sl_cast_query. */
sl_status sl_cast_rays(sl_context *context, const sl_scene *scene, sl_channel channel,
                       const double *rays, size_t ray_count, double *fractions);

/* The velocity after a bounce. The normal may have any non-zero length and either sign; `friction`
 * is the share of tangential speed lost. */
sl_vec sl_mirror(sl_vec velocity, sl_vec normal, double restitution, double friction);

typedef struct sl_reflect_query {
    sl_vec position, velocity;
    double dt;
    double radius;      /* 0 for a point */
    double skin;        /* the gap to keep from what it meets */
    double restitution; /* the share of normal speed kept; with 0 the ball slides along the wall */
    double friction;    /* the share of tangential speed lost, from 0 to 1 */
    size_t max_bounces; /* with 0 the ball stops at its first contact */
    sl_filter filter;   /* without layers, the ball meets no entities, unless it has `stop` */
    sl_channel channel; /* 0 means SL_MOTION */
    sl_id_list exclude_walls;
    bool stop; /* the ball ends at the first entity that it meets */
} sl_reflect_query;

/* A point that keeps all its speed, for up to 64 bounces. Set `position`, `velocity` and `dt`. */
sl_reflect_query sl_default_reflect_query(void);

typedef struct sl_bounce {
    sl_contact contact;
    double time;
    sl_vec position;
} sl_bounce;

typedef struct sl_reflection {
    sl_vec position, velocity;
    const sl_bounce *bounces;
    size_t bounce_count;
    double remaining;     /* the time left when max_bounces ran out, or at the hit */
    const sl_bounce *hit; /* with `stop`: the entity that ended the flight, or NULL */
} sl_reflection;

sl_status sl_reflect(sl_context *context, const sl_scene *scene, const sl_reflect_query *query,
                     sl_reflection *reflection);

/* What sl_move and a tick's slides have in common. Every zero is the default. */
typedef struct sl_move_options {
    sl_channel channel; /* 0 means SL_MOTION */
    sl_id_list exclude_walls;
    /* The furthest that walls may push the body out. The default is four times its size, or no
     * limit if its centre is inside a wall; for a character, half its least width. */
    bool has_max_push;
    double max_push;
    sl_vec up; /* any length but 0 makes the body a character, to which the rest apply */
    bool has_max_slope;
    double max_slope; /* the steepest floor, from 0 to 90 degrees; the default is 45 */
    double step;      /* the highest ledge that it walks up onto */
    double snap;      /* it stays on a floor that falls away by at most this */
} sl_move_options;

typedef struct sl_move_query {
    sl_vec position, by;
    sl_shape shape;   /* relative to the position; zeroed for a point */
    double skin;      /* the gap to keep from what it meets */
    sl_filter filter; /* without layers, the body meets no entities */
    sl_move_options options;
} sl_move_query;

/* A point with no skin, which only walls stop. Set `position` and `by`. */
sl_move_query sl_default_move_query(void);

typedef struct sl_movement {
    sl_vec position;
    const sl_contact *contacts;
    size_t contact_count;
    const sl_vec *corners; /* where the path bends, in order, between its start and `position` */
    size_t corner_count;
    bool stuck;        /* there was no room within reach; the contacts name what holds the body */
    bool grounded;     /* a character ends on a floor */
    sl_contact ground; /* if so, that floor */
    bool is_character; /* the query had an `up` */
} sl_movement;

/* Moves a body and slides it along what blocks motion. One that starts overlapping is first pushed
 * out. */
sl_status sl_move(sl_context *context, const sl_scene *scene, const sl_move_query *query,
                  sl_movement *movement);

#ifdef __cplusplus
}
#endif

#endif
