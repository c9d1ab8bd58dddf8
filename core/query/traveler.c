/* Checks a traveler, and opens the graph of the walls that are in its way. */
#include "query/traveler.h"

#include "geometry/check.h"
#include "scene/wall_filter.h"

bool sl_check_traveler(sl_context *context, const sl_traveler *traveler)
{
    return sl_check_amount(context, "radius", traveler->radius) &&
           sl_check_channel(context, traveler->channel);
}

bool sl_open_traveler_graph(sl_graph *graph, sl_context *context, const sl_scene *scene,
                            const sl_traveler *traveler, sl_vec from, double horizon)
{
    double radius = traveler->radius > sl_clearance(from, 0) ? traveler->radius : 0;
    scene = sl_without_walls(context, scene, traveler->exclude_walls);
    *graph = (sl_graph){0};
    return !sl_failed(context) &&
           sl_open_graph(graph, context, scene,
                         sl_query_channel(scene, traveler->channel, SL_MOTION), radius, horizon);
}

double sl_range_with_slack(double range, sl_vec from)
{
    return range + range * SL_NEAR_TIE + 256 * sl_clearance(from, range);
}
