/*
 * What is kept for finding paths among one set of walls, for one channel and radius.
 *
 * Its fixed walls shape the tangent graph. Loose walls stay out of the graph, and each search tests
 * them as they stand: one-way walls, doors, and any that a scene adds.
 */
#ifndef SL_NAVIGATION_ROADMAP_H
#define SL_NAVIGATION_ROADMAP_H

#include "navigation/atlas.h"

typedef struct sl_roadmap {
    sl_shared shared;
    unsigned channel;
    sl_wall_tree fixed, loose;
    bool has_guessed_doors, has_marked_doors; /* whether each kind is few enough to be loose */
    sl_indices omitted; /* for a revision, the slots of the walls that it lacks, in order */

    /* See revision.h. The second holds at most one. */
    sl_cache revisions, draft_revision;
    atomic_uint slow_searches;

    /* Whoever sets `is_busy` may use all that follow it. */
    _Atomic(const sl_atlas *) finished_atlas;
    atomic_bool is_busy;
    sl_atlas *atlas;
    uint64_t work_done; /* on the atlas */
    int32_t uses;       /* searches that went without it; negative after it was given up */
} sl_roadmap;

/*
 * The roadmap of a group of the scene, from its cache if it has one. With no group, it is of all
 * the scene's walls as they stand, and is not kept. The caller holds one reference. NULL fails the
 * call.
 */
sl_roadmap *sl_open_roadmap(sl_context *context, const sl_scene *scene, const sl_wall_group *group,
                            unsigned channel, double radius);

/* A copy of the group's roadmap without some walls, or NULL. This never fails the call. */
sl_roadmap *sl_create_revision(sl_context *context, const sl_roadmap *roadmap,
                               const sl_scene *scene, const sl_wall_group *group,
                               sl_indices omitted);

/* Whether the wall in this slot of the roadmap's group is among the fixed ones. */
bool sl_roadmap_fixes(const sl_roadmap *roadmap, const sl_wall_group *group, uint32_t slot);

/* NULL until it is finished. */
static inline const sl_atlas *sl_roadmap_atlas(sl_roadmap *roadmap)
{
    return atomic_load_explicit(&roadmap->finished_atlas, memory_order_acquire);
}

/*
 * Works on the atlas, unless another thread is doing so, after a search that took `search_work`
 * without it. The more searches there have been, the more it does; with UINT64_MAX, all that it
 * can. This never fails the call.
 */
void sl_advance_roadmap(sl_context *context, sl_roadmap *roadmap, uint64_t search_work);

/* The same, with about this much work. Returns whether the atlas is finished. */
bool sl_advance_roadmap_by(sl_context *context, sl_roadmap *roadmap, uint64_t work);

#endif
