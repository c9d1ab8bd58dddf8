/* A world as the JSON document that PUT takes and GET returns. */
#ifndef ENGINE_ROUTES_WORLD_DOCUMENT_H
#define ENGINE_ROUTES_WORLD_DOCUMENT_H

#include "base/buffer.h"
#include "registry/instance.h"
#include "registry/stored_world.h"
#include "schema/decoder.h"

/*
 * Makes a world, not yet in any registry, from the decoder's root. If the document names a map it
 * stands on `base`, or if that is NULL on the engine's map of that name. The caller holds one
 * reference. On failure it returns NULL and sets the error.
 */
stored_world *world_document_read(engine_instance *engine, decoder *in, const char *name,
                                  stored_map *base);

/*
 * Writes one state of the world. With `on_map` it names the world's map, if there is one, and lists
 * only the changes to it; otherwise it spells out every wall. On failure it returns false and sets
 * the error.
 */
bool world_document_write(buffer *out, sl_context *context, const stored_world *world,
                          const sl_world *state, bool on_map, error_info *failure);

#endif
