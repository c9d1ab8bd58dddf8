/* Searches of one wall index. A search only proposes edges; the caller's exact tests decide. */
#ifndef SL_INDEX_EDGE_SEARCH_H
#define SL_INDEX_EDGE_SEARCH_H

#include "index/ray_kernels.h"

/* Lists, in no order and once each, the numbers of the edges that may meet the swept box. */
sl_indices sl_edge_grid_gather(sl_context *context, const sl_edge_grid *index,
                               const sl_swept_box *swept);

/* Calls the visitor, roughly in order, with every edge that meets the segment before the fraction
 * `limit`. Returns the visitor's last limit. */
double sl_edge_grid_walk(sl_context *context, const sl_edge_grid *index, sl_vec from, sl_vec to,
                         double limit, sl_edge_visitor *visit, void *state);

/* The caller sets the packet's first four fields, and this fills in the rest. */
void sl_edge_grid_trace_packet(sl_context *context, sl_ray_packet *packet);

/* Appends the owners of the polygons strictly around the point, and the sides through the point. */
void sl_edge_grid_locate(sl_context *context, const sl_edge_grid *index, sl_vec point,
                         sl_indices *around, sl_edges *through);

/* The size of the cell at or nearest the point, which is a good first radius for a search. */
double sl_edge_grid_spacing(const sl_edge_grid *index, sl_vec point);

#endif
