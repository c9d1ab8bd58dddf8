/* Reads and writes the entities of a world, and reads the upserts that change them. */
#ifndef ENGINE_SCHEMA_WORLD_ENTITIES_H
#define ENGINE_SCHEMA_WORLD_ENTITIES_H

#include <sightline/world.h>

#include "schema/entities.h"
#include "json/writer.h"

field_reader read_world_entity;  /* sl_member, from an object or a vector */
field_reader read_entity_upsert; /* sl_member_change */

static inline sl_member default_world_entity(void)
{
    return (sl_member){.entity = sl_entity_at((sl_vec){0, 0}), .mass = 1};
}

/* Writes one item of a list. Fields that hold their default are left out. */
void put_world_entity(buffer *out, const sl_member *member);

#endif
