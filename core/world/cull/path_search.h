/*
 * The thorough search of a corridor, for the few that beam_search.h leaves undecided. It treats the
 * moves and the line of sight together, so it is right about any walls near the viewer or the
 * target, but it costs far more.
 */
#ifndef SL_WORLD_CULL_PATH_SEARCH_H
#define SL_WORLD_CULL_PATH_SEARCH_H

#include "world/cull/corridor.h"

/* True only on proof. It needs sl_place_target, and leaves its lists in scratch memory. */
bool sl_all_paths_are_stopped(const sl_corridor *corridor);

#endif
