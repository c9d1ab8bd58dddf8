// Box2D's shape cast on its bare dynamic tree. The walls' boxes are grown by the disc's radius, so
// that the tree's ray cast can find them.
#include <box2d/b2_distance.h>
#include <box2d/b2_dynamic_tree.h>

#include <array>
#include <memory>
#include <vector>

extern "C" {
#include "motion.h"
}

namespace
{

// A shape cast stops within a slop of its goal, so smaller metres make it more precise.
constexpr double METRES_PER_UNIT = 4;

struct Wall {
    std::array<b2Vec2, 4> corners;
    int32 count;
};

std::unique_ptr<b2DynamicTree> tree;
std::vector<Wall> walls;
float radius;

b2Vec2 in_metres(point p)
{
    return {static_cast<float>(p.x * METRES_PER_UNIT), static_cast<float>(p.y * METRES_PER_UNIT)};
}

struct Sweep {
    b2Vec2 from, move;
    b2ShapeCastOutput first{{}, {}, 1, 0};

    // Returns the fraction beyond which the tree need not look.
    float RayCastCallback(const b2RayCastInput & /*ray*/, int32 proxy)
    {
        const auto *wall = static_cast<Wall *>(tree->GetUserData(proxy));
        b2ShapeCastInput input;
        input.proxyA.Set(wall->corners.data(), wall->count, b2_polygonRadius);
        input.proxyB.Set(&from, 1, radius);
        input.transformA.SetIdentity();
        input.transformB.SetIdentity();
        input.translationB = move;
        b2ShapeCastOutput output;
        if (b2ShapeCast(&output, &input) && output.lambda < first.lambda) {
            first = output;
        }
        return first.lambda;
    }
};

} // namespace

void peer_prepare_sweeps(const bench_scene *scene)
{
    tree = std::make_unique<b2DynamicTree>();
    radius = static_cast<float>(bench_setting("radius") * METRES_PER_UNIT);
    const bool has_boxes = bench_setting("boxes") > 0;
    const b2Vec2 grown{radius, radius};
    walls.reserve(scene->wall_count);
    for (size_t i = 0; i < scene->wall_count; i++) {
        b2Vec2 a = in_metres(scene->walls[i].a);
        b2Vec2 b = in_metres(scene->walls[i].b);
        walls.push_back(has_boxes ? Wall{{a, {b.x, a.y}, b, {a.x, b.y}}, 4} : Wall{{a, b}, 2});
        tree->CreateProxy({b2Min(a, b) - grown, b2Max(a, b) + grown}, &walls.back());
    }
}

double peer_sweep(point from, point move, point *normal)
{
    Sweep sweep{in_metres(from), in_metres(move)};
    tree->RayCast(&sweep, {sweep.from, sweep.from + sweep.move, 1});
    *normal = {sweep.first.normal.x, sweep.first.normal.y};
    return sweep.first.lambda;
}
