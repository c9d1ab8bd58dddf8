/*
 * Proves that every path of a bundle is stopped. Take a chain of joined bars that is closed, or
 * whose two ends lie outside the bundle. As one path is bent into another it never passes an end,
 * so the number of its crossings stays odd or even. If the middle path crosses the chain an odd
 * number of times, so does every path; and if each bar stops whichever legs may reach it, none gets
 * through.
 */
#ifndef SL_WORLD_CULL_PROOF_H
#define SL_WORLD_CULL_PROOF_H

#include "world/cull/occluders.h"

typedef struct sl_passage {
    enum { SL_BARRED, SL_UNSURE, SL_OPEN } verdict; /* open: nothing stops the middle path */
    unsigned legs_near_bars;
    unsigned stations_to_shrink; /* bits for the boxes whose size most hinders a proof */
} sl_passage;

sl_passage sl_judge_bundle(sl_context *context, const sl_corridor *corridor, const sl_bars *bars,
                           const sl_bundle *bundle);

#endif
