/*
 * Reads a query's arguments, each of which is spelled out or is the id of an entity in the scene.
 */
#ifndef ENGINE_QUERIES_ARGUMENTS_H
#define ENGINE_QUERIES_ARGUMENTS_H

#include <sightline/motion.h>

#include "queries/query.h"

/*
 * Returns the scene's entity, or `spelled_out` once that is filled in. On failure it returns NULL
 * and sets the error.
 */
const sl_entity *read_entity_argument(query_call *call, const value *json, sl_entity *spelled_out);

/* The same for the entity that asks. Named by id, it is never rewound, and the filter skips it. */
const sl_entity *read_subject_argument(query_call *call, const value *json, sl_filter *filter,
                                       sl_entity *spelled_out);

/* A shape, or an entity's where it stands. The filter then skips that entity. */
bool read_shape_argument(query_call *call, const value *json, sl_filter *filter, sl_shape *shape);

/* An entity's shape, turned by its angle but relative to its position. */
bool entity_local_shape(decoder *in, const sl_entity *entity, sl_shape *shape);

/* An area that holds the shape all the way from one offset to another. */
sl_area area_swept_by(const sl_shape *shape, sl_vec from, sl_vec to);

/* The member "wall" or "entity", with the id of what was met. */
void put_thing_met(buffer *out, const sl_contact *contact);

/* The member `name`, with the ids of the entities. */
void put_entity_ids(buffer *out, const char *name, sl_entity_list entities);

#endif
