/*
 * The whole tangent graph of some fixed walls, with what makes searching it quick: a grid that
 * lists the nodes in view of each cell, and the distances to a few landmarks (Goldberg and
 * Harrelson, "Computing the Shortest Path: A* Search Meets Graph Theory").
 *
 * One thread at a time builds an atlas, in short steps. Once finished it never changes.
 */
#ifndef SL_NAVIGATION_ATLAS_H
#define SL_NAVIGATION_ATLAS_H

#include "base/shared.h"
#include "navigation/link.h"

enum { SL_LANDMARKS = 16 };

/* Along links, with turning free. It is 0 to the landmarks of another component. */
typedef struct sl_landmark_distances {
    float to[SL_LANDMARKS];
} sl_landmark_distances;

typedef enum sl_atlas_stage {
    SL_FINDING_ARCS,
    SL_FINDING_LINKS,
    SL_FILLING_GRID,
    SL_LABELLING_COMPONENTS,
    SL_MEASURING_LANDMARKS,
    SL_ATLAS_FINISHED,
} sl_atlas_stage;

typedef struct sl_waiting_link sl_waiting_link;

typedef struct sl_atlas {
    sl_shared shared;
    const sl_wall_tree *walls; /* borrowed */
    sl_span *piece_arcs;       /* for each piece of the walls */
    sl_arc *arcs;
    uint32_t arc_count;
    sl_link_slice *links; /* for each node */
    uint64_t link_count;
    sl_cell_grid views;   /* the nodes from which a tangent may reach each cell */
    uint32_t *components; /* for each arc; no path joins two arcs with different numbers */
    sl_landmark_distances *distances; /* for each arc */
    double distance_error;            /* from keeping them as floats */

    sl_atlas_stage stage;
    uint32_t steps_done; /* of the stage */
    sl_arena draft;      /* freed when the atlas is finished */
    sl_arc **arcs_of_piece;
    sl_indices *cells_of_node;
    const sl_waiting_link **waiting_links; /* for each node, those found from their other end */
    uint32_t main_component;
} sl_atlas;

/* The tree must have pieces. The caller holds one reference. NULL fails the call. */
sl_atlas *sl_atlas_create(sl_context *context, sl_meter meter, const sl_wall_tree *walls);

/* About how much work the next step is, if that grows with the atlas; otherwise 0. */
uint64_t sl_atlas_step_work(const sl_atlas *atlas);

/* If the call fails, the atlas is fit only to be released. */
void sl_atlas_step(sl_context *context, sl_atlas *atlas);

#endif
