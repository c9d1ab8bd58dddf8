/* An entity's `projectile` field in JSON, and the events of projectiles in a tick's reply. */
#ifndef ENGINE_SCHEMA_PROJECTILES_H
#define ENGINE_SCHEMA_PROJECTILES_H

#include <sightline/world.h>

#include "schema/decoder.h"
#include "json/writer.h"

extern const char *const guidance_names[];

field_reader read_guidance; /* sl_guidance */
field_reader read_acquire;  /* sl_acquire */

/* These two take the `projectile` of an sl_member, and also handle its `projectile_state`. */
field_reader read_projectile;
void write_projectile(buffer *out, const char *name, const sl_projectile *const *projectile,
                      const sl_projectile *const *usual);

void put_projectile_events(buffer *out, const char *name, sl_projectile_events events);

#endif
