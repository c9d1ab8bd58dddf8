/* Reading and writing the entities of a world, which may have senses, and changes to them. */
#ifndef ENGINE_SCHEMA_WORLD_ENTITIES_H
#define ENGINE_SCHEMA_WORLD_ENTITIES_H

#include <sightline/world.h>

#include "schema/entities.h"
#include "json/writer.h"

field_reader read_member;        /* sl_member, from an object or a vector */
field_reader read_member_change; /* sl_member_change */

/* One item of a list. Fields that hold their default are left out. */
void put_member(buffer *out, const sl_member *member);

#endif
