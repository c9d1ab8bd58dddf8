/* The shortest ways from a sound to its listeners: the same that sl_find_route would give. */
#ifndef SL_NAVIGATION_EARSHOT_H
#define SL_NAVIGATION_EARSHOT_H

#include <sightline/navigation.h>

#include "navigation/graph.h"

/*
 * Each listener comes with the straight way to its position, which is within the range. This moves
 * those who hear to the front, in no order and with their true ways, and returns how many they are.
 */
size_t sl_keep_in_earshot(sl_graph *graph, sl_vec start, double range, sl_listener *listeners,
                          size_t count);

#endif
