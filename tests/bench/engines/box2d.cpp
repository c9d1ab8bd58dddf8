// Box2D's dynamic tree, used bare: a b2World on top would only add work. The tree pads each box by
// a tenth of a metre, so the setting `metre`, in the scene's units, decides how often movers are
// inserted again.
#include <box2d/b2_dynamic_tree.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

extern "C" {
#include "peer.h"
}

namespace
{

std::unique_ptr<b2DynamicTree> tree;
double per_unit;

b2Vec2 in_metres(point p)
{
    return {static_cast<float>(p.x * per_unit), static_cast<float>(p.y * per_unit)};
}

b2AABB box_around(point center, double reach)
{
    return {in_metres({center.x - reach, center.y - reach}),
            in_metres({center.x + reach, center.y + reach})};
}

void create_tree(double metre)
{
    tree = std::make_unique<b2DynamicTree>();
    per_unit = 1 / metre;
}

template <typename Visit> void each_in(const b2AABB &box, Visit visit)
{
    struct {
        Visit &visit;
        bool QueryCallback(int32 proxy)
        {
            visit(static_cast<point *>(tree->GetUserData(proxy)));
            return true;
        }
    } callback{visit};
    tree->Query(&callback, box);
}

struct Trace {
    const segment &line;
    bool closest;
    double fraction = INFINITY;

    // Returns the fraction beyond which the tree need not look; 0 ends the search.
    float RayCastCallback(const b2RayCastInput &input, int32 proxy)
    {
        double hit = crossing(&line, static_cast<segment *>(tree->GetUserData(proxy)));
        if (hit >= fraction) {
            return input.maxFraction;
        }
        fraction = hit;
        return closest ? static_cast<float>(hit) : 0;
    }
};

// As in Box2D's own broad phase, a pair is kept until one of the two leaves its padded box.
std::vector<int32> proxies;
std::vector<point> last_positions;
std::vector<char> moved;
std::vector<std::pair<size_t, size_t>> candidates;

void index_discs(const bench_scene *scene)
{
    create_tree(bench_setting("metre"));
    last_positions.assign(scene->positions, scene->positions + scene->entity_count);
    moved.assign(scene->entity_count, 1);
    for (size_t i = 0; i < scene->entity_count; i++) {
        point *center = &scene->positions[i];
        proxies.push_back(tree->CreateProxy(box_around(*center, scene->radius), center));
    }
}

void move_proxies(const bench_scene *scene)
{
    for (size_t i = 0; i < scene->entity_count; i++) {
        point now = scene->positions[i];
        point before = std::exchange(last_positions[i], now);
        b2Vec2 step = in_metres({now.x - before.x, now.y - before.y});
        if (tree->MoveProxy(proxies[i], box_around(now, scene->radius), step)) {
            moved[i] = 1;
        }
    }
}

void renew_candidates(const bench_scene *scene)
{
    auto is_stale = [](auto pair) { return moved[pair.first] || moved[pair.second]; };
    candidates.erase(std::remove_if(candidates.begin(), candidates.end(), is_stale),
                     candidates.end());
    for (size_t i = 0; i < scene->entity_count; i++) {
        if (moved[i]) {
            each_in(tree->GetFatAABB(proxies[i]), [&](const point *center) {
                auto other = static_cast<size_t>(center - scene->positions);
                if (!moved[other] || other > i) {
                    candidates.emplace_back(i, other);
                }
            });
        }
    }
    std::fill(moved.begin(), moved.end(), 0);
}

void run_pairs(const bench_scene *scene, bench_answer *answer)
{
    move_proxies(scene);
    renew_candidates(scene);
    for (auto [a, b] : candidates) {
        peer_test_pair(scene, a, b, answer);
    }
}

void index_centers(const bench_scene *scene)
{
    create_tree(1);
    for (size_t i = 0; i < scene->entity_count; i++) {
        tree->CreateProxy(box_around(scene->positions[i], 0), &scene->positions[i]);
    }
}

void search_neighbors(neighbors *best, double reach)
{
    each_in(box_around(best->origin, reach),
            [best](const point *center) { neighbors_offer(best, *center); });
}

void run_nearest(const bench_scene *scene, bench_answer *answer)
{
    peer_run_nearest(scene, search_neighbors, answer);
}

} // namespace

void peer_index_walls(const bench_scene *scene)
{
    create_tree(1);
    size_t count = 0;
    segment *pieces = peer_wall_pieces(scene, &count);
    for (size_t i = 0; i < count; i++) {
        b2Vec2 a = in_metres(pieces[i].a);
        b2Vec2 b = in_metres(pieces[i].b);
        tree->CreateProxy({b2Min(a, b), b2Max(a, b)}, &pieces[i]);
    }
}

void peer_trace(const segment *lines, size_t count, bool closest, double *fractions)
{
    for (size_t i = 0; i < count; i++) {
        Trace trace{lines[i], closest};
        b2RayCastInput input{in_metres(lines[i].a), in_metres(lines[i].b), 1};
        if (input.p1 != input.p2) {
            tree->RayCast(&trace, input);
        }
        fractions[i] = trace.fraction <= 1 ? trace.fraction : -1;
    }
}

const bench_job bench_jobs[] = {
    {"lines", peer_index_walls, peer_run_lines},   {"rays", peer_index_walls, peer_run_rays},
    {"sight", peer_prepare_sight, peer_run_sight}, {"pairs", index_discs, run_pairs},
    {"nearest", index_centers, run_nearest},       {},
};
