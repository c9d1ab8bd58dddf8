/* Judges paths with nothing but sl_cast and sl_move. */
#ifndef TESTS_SUPPORT_PATH_ORACLE_H
#define TESTS_SUPPORT_PATH_ORACLE_H

#include <sightline/sightline.h>

bool cast_is_clear(sl_context *context, const sl_scene *scene, sl_vec from, sl_vec to,
                   double radius);

/* Whether each leg is clear, and a body that follows them arrives. It asserts that they add up. */
bool is_walkable(sl_context *context, const sl_scene *scene, const sl_path *path, double radius);

/*
 * Dijkstra's search of the complete visibility graph over a ring of points around each corner of
 * the walls. Returns the length of its shortest path, or INFINITY if that is not below `bound`.
 */
double shortest_by_dijkstra(sl_context *context, const sl_scene *scene, const sl_wall *walls,
                            size_t count, const sl_path_query *query, double bound);

#endif
