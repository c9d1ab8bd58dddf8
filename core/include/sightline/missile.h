/* Homing missiles. The missile in a result is valid as the next query's. */
#ifndef SIGHTLINE_MISSILE_H
#define SIGHTLINE_MISSILE_H

#include <sightline/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sl_guidance { SL_PURSUIT, SL_LEAD, SL_PROPORTIONAL } sl_guidance;

typedef struct sl_missile {
    sl_vec position;
    double heading; /* degrees */
    double speed;
    double turn_rate; /* degrees a second; may be INFINITY; with 0 it flies straight */
    double age;
    double lock_delay; /* it flies straight until this age */
    double hit_radius; /* with 0 it must touch the target; never reaches through a wall */
    double lifetime;   /* the age at which it expires, so at once with 0; may be INFINITY */
    sl_guidance guidance;
    sl_id target; /* its lock, dropped if the scene has no such entity */
    sl_id owner;  /* never locked or hit */
} sl_missile;

/* A missile in pursuit that turns at once and never expires. Set `position`, `heading` and `speed`.
 */
sl_missile sl_default_missile(void);

/* How a missile without a lock picks a target from the scene. */
typedef enum sl_acquire { SL_ACQUIRE_NEAREST, SL_ACQUIRE_FIRST, SL_ACQUIRE_NONE } sl_acquire;

typedef struct sl_home_query {
    sl_missile missile;
    double dt;
    const sl_entity *target; /* need not be in the scene; NULL keeps the lock or takes one */
    sl_acquire acquire;
    bool want_path;
    sl_filter filter;
    /* These limit what the missile acquires. It keeps a lock that it has. */
    bool has_range;
    double range; /* with `has_range`: the furthest that the target's nearest point may be */
    bool visible; /* it locks nothing that walls hide from sight */

    sl_channel channel;       /* of the walls that stop the missile; 0 means SL_SHOTS */
    sl_id_list exclude_walls; /* these neither stop it nor hide a target */
} sl_home_query;

/* The default missile, which locks the nearest entity. Set `dt` and the missile's own fields. */
sl_home_query sl_default_home_query(void);

typedef enum sl_flight_status {
    SL_FLYING, /* with no lock */
    SL_TRACKING,
    SL_HIT_TARGET,
    SL_HIT_WALL,
    SL_EXPIRED,
} sl_flight_status;

typedef struct sl_intercept {
    bool exists;
    sl_vec point;
    double time;
} sl_intercept;

typedef struct sl_flight {
    sl_missile missile;
    sl_flight_status status;
    const sl_entity *target; /* the one hit or locked, or NULL */
    const sl_wall *wall;     /* with SL_HIT_WALL */
    double time;             /* flown in this step */
    sl_intercept intercept;  /* the earliest straight shot at the target from the start */
    const sl_vec *path;      /* if asked for; lives in the context */
    size_t path_count;
} sl_flight;

sl_status sl_home(sl_context *context, const sl_scene *scene, const sl_home_query *query,
                  sl_flight *flight);

#ifdef __cplusplus
}
#endif

#endif
