#include "bodies.h"

#include "harness.h"

#include "geometry/inset.h"
#include "geometry/intersect.h"

sl_shape random_body(sl_context *context, const field *ground)
{
    double size = ground->size / 3;
    return random_shape(context, &(field){{-size / 2, -size / 2}, size, ground->step});
}

sl_shape body_resting_on_its_position(sl_context *context, size_t kind)
{
    const sl_vec diamond[] = {{0, 0}, {0.5, 0.5}, {0, 1}, {-0.5, 0.5}};
    sl_shape shape = sl_point((sl_vec){0, 0});
    if (kind == 1) {
        shape = sl_circle((sl_vec){0, 0.5}, 0.5);
    } else if (kind == 2) {
        shape = sl_capsule((sl_vec){-0.5, 0.25}, (sl_vec){0.5, 0.25}, 0.25);
    } else if (kind == 3) {
        assert_ok(sl_box(context, (sl_vec){-0.5, 0}, (sl_vec){0.5, 1}, &shape));
    } else if (kind == 4) {
        assert_ok(sl_polygon(context, &(sl_ring){diamond, COUNT(diamond)}, 1, &shape));
    }
    return shape;
}

double rounding_in(const field *ground)
{
    return 1e-12 * (sl_magnitude(ground->origin) + 100 * ground->size);
}

sl_relation relate_at(sl_context *context, const sl_shape *body, sl_vec position,
                      const sl_shape *wall)
{
    sl_shape placed;
    sl_relation relation;
    assert_ok(sl_shape_place(context, body, position, 0, &placed));
    assert_ok(sl_relate(context, &placed, wall, &relation));
    return relation;
}

bool penetrates(sl_context *context, const sl_shape *body, sl_vec position, const sl_shape *wall,
                double rounding)
{
    bool stays = relate_at(context, body, position, wall).depth > rounding;
    for (int degrees = 0; stays && degrees < 360; degrees += 5) {
        stays =
            relate_at(context, body, sl_advance(position, sl_direction(degrees), rounding), wall)
                .overlap;
    }
    if (!stays || !sl_shape_is_solid(body)) {
        return stays;
    }
    sl_edges thinner = sl_edges_inset(context, sl_shape_edges(context, body), position, rounding);
    return sl_intersect_shapes(context, thinner, sl_shape_edges(context, wall)) == SL_OVERLAPPING;
}

sl_movement move(sl_context *context, const sl_scene *scene, sl_move_query query)
{
    sl_movement movement;
    assert_ok(sl_move(context, scene, &query, &movement));
    return movement;
}

void require_of_move(bool holds, const char *what, const sl_move_query *query,
                     const sl_movement *movement, const sl_wall *walls, size_t wall_count)
{
    if (holds) {
        return;
    }
    print_shape("body", &query->shape);
    for (size_t i = 0; i < wall_count; i++) {
        print_shape(walls[i].one_way ? "one-way wall" : "wall", &walls[i].shape);
    }
    fail_msg("%s: [%.17g, %.17g] by [%.17g, %.17g] with up [%g, %g] ends at [%.17g, %.17g]%s", what,
             query->position.x, query->position.y, query->by.x, query->by.y, query->options.up.x,
             query->options.up.y, movement->position.x, movement->position.y,
             movement->stuck ? ", stuck" : "");
}
