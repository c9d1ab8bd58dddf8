/* Searches of one entity index. A search only proposes discs; the caller's exact tests decide. */
#ifndef SL_INDEX_ENTITY_SEARCH_H
#define SL_INDEX_ENTITY_SEARCH_H

#include "geometry/swept_box.h"
#include "index/disc_kernels.h"

/* Appends, in no promised order, the discs that may meet the swept box. */
void sl_entity_grid_gather(sl_context *context, const sl_entity_grid *index,
                           const sl_swept_box *swept, sl_discs *found);

/* The same for the discs that may come within `reach` of a point. */
void sl_entity_grid_around(sl_context *context, const sl_entity_grid *index, sl_vec center,
                           double reach, sl_discs *found);

/* Appends each pair of discs that may meet, once. */
void sl_entity_grid_pairs(sl_context *context, const sl_entity_grid *index, sl_disc_pairs *pairs);

/* About how far from a point to look for the centres of `count` discs. It may be INFINITY. */
double sl_entity_grid_radius_for(const sl_entity_grid *index, sl_vec point, double count);

#endif
