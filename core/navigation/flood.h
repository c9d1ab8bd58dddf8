/* The shortest ways from one point to everywhere within a range. */
#ifndef SL_NAVIGATION_FLOOD_H
#define SL_NAVIGATION_FLOOD_H

#include "navigation/route.h"
#include "navigation/search.h"

typedef struct sl_outpost sl_outpost;

typedef struct sl_flood {
    sl_search search;
    sl_outpost *outposts;  /* for each admitted arrival, by its index */
    sl_heap_entry *offers; /* reused for each point */
} sl_flood;

void sl_flood_from(sl_flood *flood, sl_graph *graph, sl_vec start, double range);

typedef struct sl_reach {
    double length;
    sl_vec via; /* where the path leaves its last arc, or else the start */
} sl_reach;

/* Searches a fresh copy of the graph, so that the rails for one point change no other's way. */
bool sl_reaches_afresh(const sl_graph *graph, sl_vec start, sl_vec point, sl_reach *reach);

/* Returns false if the disc does not fit at the point, or has no way there within the range. */
bool sl_flood_reaches(sl_flood *flood, sl_vec point, sl_reach *reach);

/* The same, for a point to which the straight way is known not to be clear. */
bool sl_flood_reaches_hidden(sl_flood *flood, sl_vec point, sl_reach *reach);

#endif
