/*
 * Shortest paths round walls, and hearing. Entities are no obstacles. Lists live in the context.
 *
 * Searches of a map or a world prepare it, a little at a time, for their radius and channel. All
 * threads and worlds share that work. It makes later searches quicker, and changes no result.
 */
#ifndef SIGHTLINE_NAVIGATION_H
#define SIGHTLINE_NAVIGATION_H

#include <sightline/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The disc that travels, and the walls that stop it. Zeroed, it is a point on SL_MOTION. */
typedef struct sl_traveler {
    double radius;
    sl_channel channel; /* 0 means SL_MOTION */
    sl_id_list exclude_walls;
} sl_traveler;

typedef struct sl_path_query {
    sl_vec from, to;
    sl_traveler traveler;
    double range; /* the longest path to accept; may be INFINITY */
    bool partial; /* without a path, give the points to as near as the disc can get */
} sl_path_query;

/* A point that may go any distance. Set `from` and `to`. */
sl_path_query sl_default_path_query(void);

typedef enum sl_path_outcome {
    SL_PATH_FOUND,
    SL_PATH_BLOCKED,  /* there is no way */
    SL_PATH_TOO_LONG, /* the shortest way is longer than the range */
    SL_PATH_BAD_GOAL, /* the disc would overlap a wall at the goal */
} sl_path_outcome;

typedef struct sl_path {
    sl_path_outcome outcome;
    double length; /* along the points */
    /* The first is the start, pushed out of any two-way wall. sl_cast finds each leg clear. */
    const sl_vec *points;
    size_t point_count;
} sl_path;

sl_status sl_find_path(sl_context *context, const sl_scene *scene, const sl_path_query *query,
                       sl_path *path);

typedef struct sl_hearing_query {
    sl_vec from;
    sl_traveler traveler;
    double range; /* may be INFINITY */
    sl_filter filter;
} sl_hearing_query;

/* A sound that passes any gap, and carries any distance. Set `from` and `range`. */
sl_hearing_query sl_default_hearing_query(void);

typedef struct sl_listener {
    const sl_entity *entity;
    double length; /* of the shortest path to its position */
    sl_vec via;    /* where that path leaves its last corner, or else the start */
} sl_listener;

typedef struct sl_listener_list {
    const sl_listener *items; /* shortest first; ties go to the earlier */
    size_t count;
} sl_listener_list;

/* The entities whose positions can be reached within the range. */
sl_status sl_hear(sl_context *context, const sl_scene *scene, const sl_hearing_query *query,
                  sl_listener_list *reached);

/* Prepares the scene's map now, as far as the context's limits allow. Calling it is optional. */
sl_status sl_prepare_paths(sl_context *context, const sl_scene *scene, const sl_traveler *traveler);

/*
 * Says that worlds will open or remove this wall, so that paths stay quick when they do. It changes
 * no answer, and ignores an unknown id. Call it before the map is searched or shared.
 */
void sl_map_mark_door(sl_map *map, sl_id id);

/*
 * What a context prepares outlives it, so it counts against this budget and not the context's own.
 * The budget must outlive every map and world that the context searches. If it refuses, searches
 * go on unprepared. Without one, each preparation is limited only to 256 MiB.
 */
void sl_context_set_cache_budget(sl_context *context, const sl_budget *budget);

/* These free what was prepared, and return whether there was any. Searches may be running. */
bool sl_map_drop_prepared(const sl_map *map);
bool sl_scene_drop_prepared(const sl_scene *scene);

#ifdef __cplusplus
}
#endif

#endif
