/* Writes shapes and walls as JSON that reads back to the same bits. */
#ifndef ENGINE_SCHEMA_SCENE_WRITER_H
#define ENGINE_SCHEMA_SCENE_WRITER_H

#include <sightline/scene.h>

#include "json/writer.h"

void put_shape(buffer *out, const char *name, const sl_shape *shape);

/* Writes one item of a list. Fields that hold their default are left out. */
void put_wall(buffer *out, const sl_wall *wall);

#endif
