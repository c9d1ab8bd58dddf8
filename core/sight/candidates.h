/*
 * The first step of the sight cascade: the targets and the walls in an observer's sector, copied
 * out of the indexes into the arrays that the occlusion kernels read.
 */
#ifndef SL_SIGHT_CANDIDATES_H
#define SL_SIGHT_CANDIDATES_H

#include "sight/observer.h"
#include "sight/occlusion_kernels.h"

/* Borrows scratch memory. */
typedef struct sl_candidates {
    sl_context *context;
    const sl_observer *observer;
    const sl_disc *discs; /* those that the targets were copied from */
    const sl_occlusion_kernels *kernels;
    sl_sector sector;
    sl_bounds bounds; /* of the sector */
    sl_local_discs targets;
    sl_local_edges edges;
    uint32_t group_ends[SL_MAX_WALL_GROUPS]; /* where each wall group's edges end */
    /* A round wall at the eye has no silhouette, and is reduced to its centre segment. That can
     * prove a target hidden, but never visible. */
    bool has_reduced_edges;
} sl_candidates;

/* Starts with every entity that may be in the observer's range and fov, and no walls. */
void sl_gather_candidates(sl_candidates *candidates, sl_context *context,
                          const sl_observer *observer, const sl_entity_grid *entities);

/* The same, starting with all of these discs, which it borrows. */
void sl_list_candidates(sl_candidates *candidates, sl_context *context, const sl_observer *observer,
                        const sl_disc *discs, size_t count);

void sl_keep_selected(sl_candidates *candidates, const sl_selector *selector);

/* Replaces the edges with those in the bounds that block sight. Returns false, and keeps the old
 * ones, if they would be too many for the targets left or too large for floats. */
bool sl_gather_walls(sl_candidates *candidates, sl_bounds bounds);

/* Scratch memory in which no whole vector straddles two cache lines. NULL fails the call. */
void *sl_allocate_vectors(sl_context *context, size_t bytes);

static inline void sl_move_target(sl_local_discs *targets, size_t from, size_t to)
{
    targets->x[to] = targets->x[from];
    targets->y[to] = targets->y[from];
    targets->radius[to] = targets->radius[from];
    targets->places[to] = targets->places[from];
}

static inline const sl_disc *sl_candidate_target(const sl_candidates *candidates, size_t target)
{
    assert(target < candidates->targets.count);
    return &candidates->discs[candidates->targets.places[target]];
}

static inline const sl_edge *sl_candidate_edge(const sl_candidates *candidates, size_t edge)
{
    size_t group = 0;
    while (edge >= candidates->group_ends[group]) {
        group++;
    }
    return sl_edge_at(&candidates->observer->scene->groups[group].set->grid,
                      candidates->edges.places[edge]);
}

#endif
