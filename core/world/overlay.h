/* A world's walls: a shared base, and the world's own changes to it. Ticks that change no wall
 * share one overlay. */
#ifndef SL_WORLD_OVERLAY_H
#define SL_WORLD_OVERLAY_H

#include <sightline/world.h>

#include "scene/scene.h"
#include "world/block.h"

typedef struct sl_overlay sl_overlay;
struct sl_overlay {
    sl_block block;
    sl_map *map;                  /* holds the base; or NULL */
    const sl_overlay *foundation; /* without a map, its added walls are the base; or NULL */
    sl_wall_set added;            /* in the order of their ranks */
    sl_scene scene;               /* without entities */
    size_t wall_count;
};

/* Each of these returns a new reference, or NULL, which fails the call. */
const sl_overlay *sl_overlay_create(sl_context *context, const sl_world_setup *setup);
const sl_overlay *sl_overlay_change(sl_context *context, const sl_overlay *overlay,
                                    const sl_tick *tick);

/* The wall's slot, or SL_NOWHERE. */
uint32_t sl_overlay_find(const sl_overlay *overlay, sl_id id);

/* See sl_world_walls. */
void sl_overlay_list(sl_context *context, const sl_overlay *overlay, bool on_map,
                     sl_wall_list *walls, sl_id_list *removed);

#endif
