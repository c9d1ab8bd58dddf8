/*
 * The queries. Each is written once, against a scene_source, and serves every URL form,
 * batches and a tick's `queries`.
 */
#ifndef ENGINE_QUERIES_QUERY_H
#define ENGINE_QUERIES_QUERY_H

#include <sightline/world.h>

#include "registry/instance.h"
#include "schema/entities.h"
#include "schema/walls.h"
#include "json/writer.h"

/* The fields that every query has. */
typedef struct scene_request {
    wall_array walls;
    entity_array entities;
    double at;
    sl_id epoch;
    uint64_t tick;
    sl_filter filter;
} scene_request;

enum { SCENE_WALLS, SCENE_ENTITIES, SCENE_AT, SCENE_EPOCH, SCENE_TICK };

/* What a query runs against. */
typedef struct scene_view {
    const sl_scene *scene;   /* if rewound, it has no entities until query_needs_entities */
    const sl_scene *present; /* holds the subject, if that is named by id; `scene` unless rewound */
    const sl_world *rewound; /* the world, if the query is about its past */
    double at;               /* if rewound: the time used */
    sl_wall_filter walls;    /* see query_filter_walls */
} scene_view;

/* Where scenes come from. A world's source has this as its first member. */
typedef struct scene_source scene_source;
struct scene_source {
    /*
     * `record` tells which of SCENE_WALLS and the rest were given. The view must last until
     * `in->context` is reset. In a batch, several threads may call this at once.
     */
    bool (*open)(const scene_source *source, decoder *in, const scene_request *request,
                 const field_record *record, scene_view *view);
};

typedef struct query_call {
    engine_workspace *workspace;
    decoder in;
    const scene_source *source;
    buffer *out;
    buffer *out_data; /* the columns of a packed reply; otherwise NULL */
    scene_view view;
} query_call;

typedef struct query_type {
    const char *name;
    /* Writes the members of the reply, without its braces. */
    bool (*answer)(query_call *call, const value *request);
} query_type;

extern const query_type visible_query, reflect_query, nearest_query, overlap_query, home_query,
    cast_query, move_query, view_query, fog_query, path_query;

enum { QUERY_TYPE_COUNT = 10 };
extern const query_type *const query_types[QUERY_TYPE_COUNT];

/* The query with this name in any letter case, or NULL. */
const query_type *query_type_named(const char *name, size_t length);

/*
 * Writes the reply as an item of `call->out`. On failure it writes nothing, and the error's path
 * starts from `request`.
 */
bool query_answer(query_call *call, const query_type *type, const value *request);

/* The rest of this file is for the queries' own code. */

/* The base of each query's table, whose struct starts with a scene_request. */
extern const field_table scene_table;  /* without a filter */
extern const field_table search_table; /* with one */

/* Reads the request into `target`, which holds its defaults, and opens the scene. */
bool query_begin(query_call *call, const value *request, const field_table *table, void *target,
                 field_record *record);

/* Makes the scene a view with only these walls, for a query that has no such fields in the core. */
bool query_filter_walls(query_call *call, sl_wall_filter filter);

/* Call one of these before searching the scene's entities. Rewinding only those in the area that
 * the search can reach is much cheaper than rewinding them all. */
bool query_needs_entities(query_call *call, sl_area area);
bool query_needs_all_entities(query_call *call);

/* Passes on a failure of the core, blaming the request as a whole. */
static inline bool query_check(query_call *call, sl_status status)
{
    return check_core(&call->in, call->in.root, status);
}

#endif
