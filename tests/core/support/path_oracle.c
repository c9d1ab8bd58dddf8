#include "support/path_oracle.h"

#include <stdlib.h>

#include "support/harness.h"

enum { SHARP_RING = 5, ROUND_RING = 24, LEVELS = 16 };

bool cast_is_clear(sl_context *context, const sl_scene *scene, sl_vec from, sl_vec to,
                   double radius)
{
    sl_cast_query cast = {from, to, sl_circle((sl_vec){0, 0}, radius), .channel = SL_MOTION};
    cast.filter.has_layers = true;
    sl_hit_list hits;
    assert_ok(sl_cast(context, scene, &cast, &hits));
    return hits.count == 0;
}

bool is_walkable(sl_context *context, const sl_scene *scene, const sl_path *path, double radius)
{
    assert_true(path->point_count >= 2);
    sl_move_query move = {path->points[0], .shape = sl_circle((sl_vec){0, 0}, radius)};
    double length = 0;
    for (size_t i = 1; i < path->point_count; i++) {
        sl_vec from = path->points[i - 1];
        sl_vec to = path->points[i];
        if (!sl_vec_equal(from, to) && !cast_is_clear(context, scene, from, to, radius)) {
            print_error("leg %zu meets a wall\n", i);
            return false;
        }
        length += sl_distance(from, to);
        move.by = sl_sub(to, move.position);
        sl_movement movement;
        assert_ok(sl_move(context, scene, &move, &movement));
        move.position = movement.position;
    }
    assert_near(path->length, length, 0);
    sl_vec goal = path->points[path->point_count - 1];
    return sl_distance(move.position, goal) <= (sl_magnitude(goal) + 100) * 0x1p-44;
}

typedef struct vertex {
    sl_vec point;
    double length;
    bool is_done;
} vertex;

typedef struct vertex_list {
    vertex *items;
    size_t count;
} vertex_list;

/* The sides of the ring just clear the circle on which the disc would touch the corner. */
static void add_ring(vertex_list *vertices, sl_vec corner, double radius)
{
    size_t sides = radius > 0 ? ROUND_RING : SHARP_RING;
    double distance = (radius + (sl_magnitude(corner) + 8) * 0x1p-40) / cos(SL_PI / (double)sides);
    for (size_t i = 0; i < sides; i++) {
        sl_vec direction = sl_direction(360 * ((double)i + 0.5) / (double)sides + (radius == 0));
        vertices->items[vertices->count++] =
            (vertex){sl_advance(corner, direction, distance), INFINITY, false};
    }
}

/* Where a disc may start and stop running along a one-way edge: it has to rise a little. */
static void add_levels(vertex_list *vertices, sl_vec a, sl_vec b, double radius)
{
    sl_vec along = sl_unit(sl_sub(b, a));
    double margin = (sl_magnitude(a) + 8) * 0x1p-38;
    for (size_t i = 0; i < 4 * LEVELS; i++) {
        size_t level = i / 4;
        sl_vec offset = sl_scale(sl_direction(90.0 * (double)level / LEVELS), radius + 2 * margin);
        sl_vec beside = i % 2 ? sl_advance(b, along, offset.x) : sl_advance(a, along, -offset.x);
        double height = offset.y + (i % 4 < 2 ? margin : -margin);
        vertices->items[vertices->count++] =
            (vertex){sl_advance(beside, sl_left(along), height), INFINITY, false};
    }
}

static vertex_list list_vertices(const sl_wall *walls, size_t count, const sl_path_query *query)
{
    size_t corners = 0;
    for (size_t i = 0; i < count; i++) {
        corners += walls[i].shape.outline ? walls[i].shape.outline->point_count : 2;
    }
    vertex_list vertices = {malloc((corners * (ROUND_RING + 4 * LEVELS) + 2) * sizeof(vertex)), 2};
    assert_non_null(vertices.items);
    vertices.items[0] = (vertex){query->to, INFINITY, false};
    vertices.items[1] = (vertex){query->from, 0, false};
    for (size_t i = 0; i < count; i++) {
        const sl_shape *shape = &walls[i].shape;
        const sl_vec *points =
            shape->outline ? shape->outline->points : (sl_vec[]){shape->a, shape->b};
        size_t point_count = shape->outline ? shape->outline->point_count : 2;
        for (size_t j = 0; j < point_count; j++) {
            add_ring(&vertices, points[j], shape->radius + query->traveler.radius);
            if (walls[i].one_way && query->traveler.radius > 0 && j > 0) {
                add_levels(&vertices, points[j - 1], points[j], query->traveler.radius);
            }
        }
    }
    return vertices;
}

static vertex *nearest_open(vertex_list vertices)
{
    vertex *nearest = NULL;
    for (vertex *at = vertices.items; at < vertices.items + vertices.count; at++) {
        if (!at->is_done && at->length < (nearest ? nearest->length : INFINITY)) {
            nearest = at;
        }
    }
    return nearest;
}

double shortest_by_dijkstra(sl_context *context, const sl_scene *scene, const sl_wall *walls,
                            size_t count, const sl_path_query *query, double bound)
{
    double radius = query->traveler.radius;
    vertex_list vertices = list_vertices(walls, count, query);
    size_t kept = 2;
    for (size_t i = 2; i < vertices.count; i++) {
        sl_vec point = vertices.items[i].point;
        vertices.items[kept] = vertices.items[i];
        kept += sl_distance(query->from, point) + sl_distance(point, query->to) < bound;
    }
    vertices.count = kept;
    for (vertex *from; (from = nearest_open(vertices)) && from != vertices.items;) {
        from->is_done = true;
        for (vertex *to = vertices.items; to < vertices.items + vertices.count; to++) {
            double length = from->length + sl_distance(from->point, to->point);
            if (length < to->length && length + sl_distance(to->point, query->to) < bound &&
                cast_is_clear(context, scene, from->point, to->point, radius)) {
                to->length = length;
            }
        }
    }
    double length = vertices.items[0].length;
    free(vertices.items);
    return length;
}
