/*
 * Sorts out many targets for one eye at once. It drops those that one wall surely hides, and for
 * each of the rest finds the few walls that may matter. Among dense walls it works outwards from
 * the eye, so that far walls meet only the few targets that are left.
 */
#ifndef SL_SCENE_SHADING_H
#define SL_SCENE_SHADING_H

#include "index/shade.h"
#include "scene/eye.h"

typedef struct sl_shading {
    sl_context *context;
    const sl_eye *eye;
    const sl_entity_grid *entities;
    const sl_shade_kernels *kernels;
    sl_sector sector;
    sl_bounds bounds; /* of all that can matter */
    sl_near_discs targets;

    uint8_t *lights; /* an sl_light for the centre of each target */
    sl_near_edges edges;
    size_t map_edge_count; /* the rest are the added walls' */
    sl_shadows shadows;
    uint32_t *found;  /* see sl_find_edges_before */
    bool is_complete; /* the edges are all that can hide any part of the targets left */
} sl_shading;

/* Starts with every entity that may be in the eye's range and fov. */
void sl_begin_shading(sl_shading *shading, sl_context *context, const sl_eye *eye,
                      const sl_entity_grid *entities);

void sl_keep_selected(sl_shading *shading, const sl_selector *selector);

/* Drops the targets that one wall surely hides. The eye must not be in or on a polygon. Returns
 * false, with no `lights`, if the walls are too many to be worth it. */
bool sl_shade_targets(sl_shading *shading);

static inline const sl_disc *sl_shaded_target(const sl_shading *shading, size_t target)
{
    return &shading->entities->discs[shading->targets.places[target]];
}

/* True only if one wall surely hides the whole of a target that the coarse test left. */
bool sl_one_wall_hides(const sl_shading *shading, size_t target);

/* Finds the edges that may hide some of a target that is more than a point, and returns how many.
 * Until the next search, sl_found_edge gives them. */
size_t sl_find_edges_before(const sl_shading *shading, size_t target);

static inline const sl_edge *sl_found_edge(const sl_shading *shading, size_t number)
{
    const sl_scene *scene = shading->eye->scene;
    uint32_t place = shading->found[number];
    const sl_edge_grid *index =
        place < shading->map_edge_count ? &scene->map->grid : &scene->added->grid;
    return &index->edges.items[index->lane_edges[shading->edges.lanes[place]]];
}

#endif
