/* The shortest ways from a sound to its listeners: the same that sl_find_route would give. */
#ifndef SL_NAVIGATION_EARSHOT_H
#define SL_NAVIGATION_EARSHOT_H

#include "navigation/flood.h"

typedef struct sl_earshot {
    sl_flood strict;
    sl_flood relaxed; /* only if the graph has gates */
} sl_earshot;

void sl_open_earshot(sl_earshot *earshot, sl_graph *graph, sl_vec start, double range);

/* Returns false if the disc does not fit at the point, or has no way there within the range. */
bool sl_earshot_reaches(sl_earshot *earshot, sl_vec point, sl_reach *reach);

#endif
