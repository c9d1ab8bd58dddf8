/* Readers for the entities of any scene, and for filters. */
#ifndef ENGINE_SCHEMA_ENTITIES_H
#define ENGINE_SCHEMA_ENTITIES_H

#include <sightline/scene.h>

#include "schema/entity_fields.h"
#include "schema/primitives.h"

typedef struct entity_array {
    const sl_entity *items;
    size_t count;
} entity_array;

field_reader read_entity;   /* sl_entity, from an object or a vector */
field_reader read_entities; /* entity_array */

/* entity_table reads into an sl_entity. ENTITY_POSITION and the rest index its fields. */
#define ENTITY_CONSTANT(constant, ...) ENTITY_##constant,
enum { ENTITY_FIELDS(ENTITY_CONSTANT) };

extern const field_table entity_table;

/* The JSON field `fov` stands for two members, so its reader and writer need the whole entity. */
static inline sl_entity *entity_of_fov(const double *fov)
{
    return (sl_entity *)((const char *)fov - offsetof(sl_entity, fov));
}

/* Refuses a record of entity_table that lacks a position, or has two sizes. */
bool check_whole_entity(decoder *in, const field_record *record);

/* Refuses a record that has both a radius and a shape. The arguments index those fields. */
bool check_one_size(decoder *in, const field_record *record, size_t radius, size_t shape);

/* Refuses a list with more items than a world or a query may have entities. */
bool check_entity_count(decoder *in, const value *list);

field_reader read_filter_layers; /* sl_filter */

/* Expands to the rows of a field table for the sl_filter at `offset`. */
#define FILTER_FIELDS(offset)                                                                      \
    {"layers", read_filter_layers, (offset)},                                                      \
        {"exclude", read_id_list, (offset) + offsetof(sl_filter, exclude)},                        \
        {"exclude_teams", read_id_list, (offset) + offsetof(sl_filter, exclude_teams)},

#endif
