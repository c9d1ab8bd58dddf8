/* Reading entities and filters. */
#ifndef ENGINE_SCHEMA_ENTITIES_H
#define ENGINE_SCHEMA_ENTITIES_H

#include <sightline/scene.h>

#include "schema/primitives.h"

typedef struct entity_array {
    const sl_entity *items;
    size_t count;
} entity_array;

field_reader read_entity;   /* sl_entity, from an object or a vector */
field_reader read_entities; /* entity_array */

/* For reading part of an entity over what it was: entity_table fills in an sl_entity. */
enum {
    ENTITY_POSITION,
    ENTITY_ID,
    ENTITY_RADIUS,
    ENTITY_SHAPE,
    ENTITY_ANGLE,
    ENTITY_VELOCITY,
    ENTITY_TEAM,
    ENTITY_LAYERS,
    ENTITY_FACING,
    ENTITY_FOV,
    ENTITY_RANGE,
    ENTITY_NEAR,
    ENTITY_SENSOR,
};

extern const field_table entity_table;

/* Refuses a record of entity_table that does not make an entity. */
bool check_whole_entity(decoder *in, const field_record *record);

/* Refuses a record that has both of these two fields, its radius and its shape. */
bool check_one_size(decoder *in, const field_record *record, size_t radius, size_t shape);

/* Refuses a list with more items than a world or a query may have entities. */
bool check_entity_count(decoder *in, const value *list);

field_reader read_filter_layers; /* sl_filter */

/* The rows of a field table for the sl_filter at `offset`. */
#define FILTER_FIELDS(offset)                                                                      \
    {"layers", read_filter_layers, (offset)},                                                      \
        {"exclude", read_id_list, (offset) + offsetof(sl_filter, exclude)},                        \
        {"exclude_teams", read_id_list, (offset) + offsetof(sl_filter, exclude_teams)},

#endif
