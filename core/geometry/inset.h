/* Makes a solid slightly thinner, to tell an overlap of rounding size from a real one. */
#ifndef SL_GEOMETRY_INSET_H
#define SL_GEOMETRY_INSET_H

#include "geometry/edge.h"

/* Whether the shapes still overlap when the first is made thinner by `depth`. */
bool sl_overlaps_deeper_than(sl_context *context, sl_edges first, sl_edges second, double depth);

/* A scratch copy of a shape's edges, moved by `offset`, with a solid made thinner by `inset`. */
sl_edges sl_edges_inset(sl_context *context, sl_edges edges, sl_vec offset, double inset);

#endif
