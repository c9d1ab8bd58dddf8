/*
 * Proves that every path of a bundle is stopped. Take a chain of joined occluders that is closed,
 * or whose two ends lie outside the bundle. As one path is bent into another it never passes an end
 * of the chain, so its number of crossings stays odd or even. If the middle path crosses the chain
 * an odd number of times, every path crosses it. If each occluder also stops the legs that may
 * reach it, no path gets through.
 */
#ifndef SL_WORLD_CULL_PROOF_H
#define SL_WORLD_CULL_PROOF_H

#include "world/cull/occluders.h"

typedef struct sl_passage {
    enum { SL_STOPPED, SL_UNSURE, SL_OPEN } verdict; /* open: nothing stops the middle path */
    unsigned legs_near_walls;
    unsigned stations_to_shrink; /* bits for the boxes whose size most hinders a proof */
} sl_passage;

sl_passage sl_judge_bundle(sl_context *context, const sl_corridor *corridor,
                           const sl_occluders *occluders, const sl_bundle *bundle);

#endif
