/*
 * Projectiles: entities that a world flies by itself, and the events that each tick reports of
 * them. Among still entities, one flies just as sl_reflect or sl_home would fly it.
 */
#ifndef SIGHTLINE_PROJECTILE_H
#define SIGHTLINE_PROJECTILE_H

#include <sightline/missile.h>

#ifdef __cplusplus
extern "C" {
#endif

/* These mean what they do in sl_missile and sl_home_query. Start from sl_default_homing. */
typedef struct sl_homing {
    double turn_rate;
    double lock_delay;
    double hit_radius; /* added to the projectile's own radius */
    sl_guidance guidance;
    sl_acquire acquire;
    double range; /* may be INFINITY */
    bool visible;
} sl_homing;

/* Turns at once, and pursues the nearest entity at any range. */
sl_homing sl_default_homing(void);

/* What stays the same throughout a flight. Start from sl_default_projectile. */
typedef struct sl_projectile {
    sl_filter filter;   /* what it hits; zeroed, all but sensors and projectiles */
    sl_id owner;        /* never hit or locked, but a blast reaches it */
    sl_channel channel; /* 0 means SL_SHOTS */
    sl_id_list exclude_walls;
    double restitution, friction; /* as in sl_reflect_query */
    double lifetime;              /* the age at which it expires; may be INFINITY */
    double blast;                 /* the radius of the blast at its end; 0 for none */
    const sl_homing *homing;      /* or NULL */
} sl_projectile;

/* Flies straight, keeps its speed when it bounces, and never expires. */
sl_projectile sl_default_projectile(void);

/* What changes during a flight, besides the entity's position and velocity. */
typedef struct sl_projectile_state {
    double age;
    size_t bounces;     /* how many more walls it bounces off; the next one ends it */
    size_t pierce;      /* how many more entities it passes through; the next one ends it */
    sl_id_list pierced; /* the entities that it has passed through, and will not hit again */
    sl_id target;       /* with homing: its lock, dropped if the world has no such entity */
} sl_projectile_state;

typedef enum sl_event_kind {
    SL_EVENT_BOUNCE,
    SL_EVENT_HIT,
    SL_EVENT_WALL,
    SL_EVENT_LOCK,
    SL_EVENT_EXPIRED,
} sl_event_kind;

/* An entity that a blast reached, with the distance and exposure that sl_visible gives. */
typedef struct sl_blast_victim {
    sl_id id;
    double distance, exposure;
} sl_blast_victim;

typedef struct sl_projectile_event {
    sl_id id;
    sl_event_kind kind;
    bool ended;     /* this is its last event, and it is gone from the world */
    bool has_blast; /* so `victims` is filled in, though it may be empty */
    double time;    /* on the world's clock */
    sl_vec position;
    sl_vec velocity;     /* after a bounce; otherwise as it arrived */
    sl_vec normal;       /* of a bounce, a hit or a wall, pointing back at the projectile */
    const sl_wall *wall; /* of a bounce or a wall */
    sl_id entity;        /* of a hit or a lock */
    const sl_blast_victim *victims; /* in the order of the world's members */
    size_t victim_count;
} sl_projectile_event;

typedef struct sl_projectile_events {
    const sl_projectile_event *items; /* in order of time; in a tie, of the world's members */
    size_t count;
} sl_projectile_events;

#ifdef __cplusplus
}
#endif

#endif
