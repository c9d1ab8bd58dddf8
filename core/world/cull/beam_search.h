/*
 * The quick search of a corridor, which settles nearly all of them. It tries one line of sight. If
 * a wall is in the way, it removes all the lines that the wall's barrier stops, and tries one of
 * those that are left. It ends at an open path, or when no line is left.
 */
#ifndef SL_WORLD_CULL_BEAM_SEARCH_H
#define SL_WORLD_CULL_BEAM_SEARCH_H

#include "world/cull/corridor.h"

typedef enum sl_cull_verdict { SL_STAYS_HIDDEN, SL_MAY_SHOW, SL_NOT_SETTLED } sl_cull_verdict;

/* `wall` is the first edge that hides the target's position from the viewer's, or NULL. The search
 * may leave lists in scratch memory. */
sl_cull_verdict sl_search_beams(sl_corridor *corridor, const sl_edge *wall);

#endif
