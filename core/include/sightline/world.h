/*
 * A live world, as it stands after one tick. A world never changes: a tick makes the next world,
 * which shares what it can with this one. So a tick that fails has changed nothing, and any number
 * of threads may query a world, each with its own context, while another works out the next.
 */
#ifndef SIGHTLINE_WORLD_H
#define SIGHTLINE_WORLD_H

#include <sightline/motion.h>
#include <sightline/projectile.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each of an entity's senses keeps a set of other entities, and each tick reports the changes. */
typedef enum sl_sense_kind {
    SL_WATCH,  /* what it sees */
    SL_CULL,   /* what it might see if both moved a little */
    SL_SENSOR, /* what overlaps it */
    SL_SENSE_KINDS,
} sl_sense_kind;

typedef struct sl_sense {
    sl_filter filter; /* its subject is always the entity itself */
    bool has_range;   /* without one, the entity's own range holds */
    double range;     /* SL_WATCH: how far a seen target stays seen; SL_CULL: how far it sees */
    double margin;    /* SL_CULL: how far the entity and each target may move */
    double linger;    /* SL_WATCH and SL_CULL: how long a lost target stays in the set */
} sl_sense;

/*
 * A member is an entity of a world: an sl_entity with the fields that only worlds have. The
 * entity's `sensor` flag is set if it has that sense or is a projectile.
 */
typedef struct sl_member {
    sl_entity entity;
    const sl_sense *senses[SL_SENSE_KINDS]; /* NULL for each that it lacks */
    double mass; /* a heavier entity gives way less when it is separated; 0 means 1 */
    /* With this, each tick flies the entity, which must be a point or a disc. NULL for none. */
    const sl_projectile *projectile;
    sl_projectile_state projectile_state;
} sl_member;

/* Every part is optional. */
typedef struct sl_world_setup {
    sl_map *map;             /* the world takes a reference */
    sl_id_list remove_walls; /* of the map's */
    const sl_wall *walls;    /* one with the id of a wall still in the map takes its place */
    size_t wall_count;
    const sl_member *members;
    size_t member_count;
    uint64_t tick;
    double time;
    double history;       /* the seconds kept for rewinding */
    size_t history_bytes; /* less is kept if it would take more than this; 0 for no limit */
    /* As in sl_context_set_meter, for this world and those after it. Any thread may call it. */
    bool (*meter)(ptrdiff_t bytes);
    const sl_budget *budget; /* used in place of `meter`; it must outlive those worlds */
} sl_world_setup;

typedef struct sl_world sl_world;

/* Copies what it is given, so the world outlives the context. The caller holds one reference. */
sl_status sl_world_create(sl_context *context, const sl_world_setup *setup, sl_world **world);
sl_world *sl_world_retain(sl_world *world);
void sl_world_release(sl_world *world);

/* Valid for as long as the world is. After a tick with `defer_index`, it may have only walls. */
const sl_scene *sl_world_scene(const sl_world *world);

/*
 * The same, but always with the entities. If their index was deferred, the first call builds it,
 * and so takes work and memory.
 */
sl_status sl_world_indexed_scene(sl_context *context, const sl_world *world,
                                 const sl_scene **scene);

/*
 * The scene at a past time, which is first clamped to the history. Positions, velocities and angles
 * are interpolated between ticks, but never across a teleport; facings are not kept. The scene
 * lives in the context, and borrows the world.
 */
sl_status sl_world_rewind(sl_context *context, const sl_world *world, double *time,
                          const sl_scene **scene);

/* All that lies within `radius` of a segment. The radius may be INFINITY. */
typedef struct sl_area {
    sl_vec from, to;
    double radius;
} sl_area;

/*
 * The same, but the scene may lack the entities that do not reach into the area; with NULL, all of
 * them. For a query that stays within a small area, this is much cheaper than the whole scene.
 */
sl_status sl_world_rewind_area(sl_context *context, const sl_world *world, double *time,
                               const sl_area *area, const sl_scene **scene);

/* One entity as sl_world_rewind would have it, or NULL if it was not in the world then. */
sl_status sl_world_rewind_entity(sl_context *context, const sl_world *world, double time, sl_id id,
                                 const sl_entity **entity);

/*
 * Makes the same world with only as much of its newest history as fits in `bytes`. Releasing the
 * original then frees the rest. This asks nothing of the meter, and later ticks keep history as
 * before. The caller holds one reference.
 */
sl_status sl_world_trim_history(sl_context *context, const sl_world *world, size_t bytes,
                                sl_world **trimmed);

/*
 * A world of tens of thousands of entities keeps the memory of the one before it, for the next tick
 * to reuse. This is how much, until a tick takes it, even one that fails.
 */
size_t sl_world_spare_bytes(const sl_world *world);

/* Lets go of that memory, and returns whether there was any. */
bool sl_world_drop_spare(const sl_world *world);

typedef struct sl_world_summary {
    uint64_t tick;
    double time, history;
    size_t member_count;
    size_t wall_count;
    size_t own_edge_count; /* of the walls that are not its map's */
    size_t bytes;          /* history included, its map not */
    size_t history_bytes;  /* the part of that which sl_world_trim_history can free */
} sl_world_summary;

sl_world_summary sl_world_summarize(const sl_world *world);

/* Members are numbered in the order in which they were added. The result borrows the world. */
sl_member sl_world_member(const sl_world *world, size_t index);

/* NULL when there is none. */
const sl_wall *sl_world_wall(const sl_world *world, sl_id id);

/* Whether the map has just the walls of the one that the world was made on. */
bool sl_world_fits_map(const sl_world *world, const sl_map *map);

/*
 * What a setup needs to give this world's walls again: on its map, or without `on_map` on none.
 * The lists live in the context, and borrow the world.
 */
sl_status sl_world_walls(sl_context *context, const sl_world *world, bool on_map,
                         sl_wall_list *walls, sl_id_list *removed);

typedef enum sl_member_field {
    SL_SET_POSITION = 1 << 0,
    SL_SET_VELOCITY = 1 << 1,
    SL_SET_ANGLE = 1 << 2,
    SL_SET_FACING = 1 << 3,
    SL_SET_SHAPE = 1 << 4,
    SL_SET_TEAM = 1 << 5,
    SL_SET_LAYERS = 1 << 6,
    SL_SET_FOV = 1 << 7, /* and `quadrant` */
    SL_SET_RANGE = 1 << 8,
    SL_SET_NEAR = 1 << 9,
    SL_SET_WATCH = 1 << 10,
    SL_SET_CULL = 1 << 11,
    SL_SET_SENSOR = 1 << 12,
    SL_SET_MASS = 1 << 13,
    SL_SET_PROJECTILE = 1 << 14, /* and `projectile_state` */
} sl_member_field;

/* Sets some fields of the member with this id. A new one needs a position; the rest default. */
typedef struct sl_member_change {
    sl_member member;
    unsigned fields; /* sl_member_field bits */
    bool teleport;   /* it jumps in this tick, so only a slide can cross a sensor */
} sl_member_change;

typedef enum sl_wall_field {
    SL_SET_WALL_SHAPE = 1 << 0,
    SL_SET_WALL_BLOCKS = 1 << 1,
    SL_SET_WALL_OPEN = 1 << 2,
    SL_SET_WALL_RESTITUTION = 1 << 3,
    SL_SET_WALL_ONE_WAY = 1 << 4,
} sl_wall_field;

/* Sets some fields of the wall with this id. A new one needs a shape; the rest default. */
typedef struct sl_wall_change {
    sl_wall wall;
    unsigned fields; /* sl_wall_field bits */
} sl_wall_change;

/* Columns with a row for each id. Any but `ids` may be NULL. */
typedef struct sl_placement {
    sl_id_list ids;
    const double *positions;  /* x0, y0, x1, y1, ... */
    const double *velocities; /* likewise */
    const double *facings;    /* angles */
} sl_placement;

/* Moves a member as sl_move would. */
typedef struct sl_slide {
    sl_id id;
    sl_vec by;
    double skin;
    sl_filter filter;
    sl_move_options options;
    /*
     * These entities do not stop the member. It shoves them along, and with `up` it carries those
     * that stand on it. NULL for none.
     */
    const sl_filter *push;
} sl_slide;

/*
 * Moves apart the entities that pass the filter and overlap each other, but never through a wall.
 */
typedef struct sl_separation {
    sl_filter filter;
    bool has_limit;
    double limit; /* the furthest that each moves in a tick; by default, half its least width */
} sl_separation;

typedef void sl_task(void *job, size_t index, sl_context *context);

/* Threads that share a tick's work. The results are the same with any number of them. */
typedef struct sl_crew {
    /* Calls the task once for each index below `count`, in any order and on any threads, each with
     * its own context, whose work limit is overwritten. Returns when all are done. */
    void (*run)(void *threads, size_t count, sl_task *task, void *job);
    void *threads;
} sl_crew;

/* Every part is optional. They apply in this order. */
typedef struct sl_tick {
    bool has_time; /* needed once the world has history, a linger or a projectile */
    double time;
    sl_id_list remove, remove_walls; /* unknown ids are ignored */
    const sl_member_change *upsert;
    size_t upsert_count;
    const sl_wall_change *upsert_walls;
    size_t upsert_wall_count;
    sl_placement place;
    const sl_slide *slide;
    size_t slide_count;
    bool full; /* reports every set, changed or not, with all that is in it */
    sl_crew crew;
    const sl_separation *separate; /* applies after the slides; or NULL */
    const sl_filter *locate;       /* asks for the report's `located`; or NULL */
    /* Saves time if no query may follow. Get the next world's scene from sl_world_indexed_scene. */
    bool defer_index;
} sl_tick;

/* What passed right through a sensor within the tick is in both `entered` and `left`. */
typedef struct sl_set_change {
    sl_id owner;
    bool is_team;
    sl_id_list entered, left;
    sl_id_list seen; /* with `full` */
} sl_set_change;

typedef struct sl_set_changes {
    const sl_set_change *items; /* entities, then teams */
    size_t count;
} sl_set_changes;

/* An entity that the tick moved without being told where. */
typedef struct sl_displacement {
    sl_id id;
    sl_vec position;
    bool stuck; /* it was pushed, and could not get out of the pusher's way */
} sl_displacement;

typedef struct sl_displacements {
    const sl_displacement *items;
    size_t count;
} sl_displacements;

typedef struct sl_tick_report {
    bool reset; /* this is the first tick, so every set was empty */
    sl_set_changes changes[SL_SENSE_KINDS];
    const sl_movement *slid;    /* one for each slide */
    sl_displacements separated; /* in the order of the members */
    bool has_projectiles;       /* the world had some in this tick, with or without events */
    sl_projectile_events projectiles;
    sl_entity_list located; /* the entities that pass `locate`, as the tick leaves them */
    /* One for each slide, in the order of the members. NULL if no slide has `push`. */
    const sl_displacements *pushed;
} sl_tick_report;

/*
 * Makes the world after one more tick; the caller holds one reference to it. The report lives in
 * the context, and borrows both worlds. An error's list is the name of a field of the tick.
 */
sl_status sl_world_tick(sl_context *context, const sl_world *world, const sl_tick *tick,
                        sl_world **next, sl_tick_report *report);

#ifdef __cplusplus
}
#endif

#endif
