/* Turns each question into floats, bounds its error, and hands it to a kernel. */
#include "world/cull/graph_search.h"

#include "base/simd_dispatch.h"

/* For points up to `reach` from the graph's origin. It is also more than any corridor's slack. */
static float error_within(const sl_wall_graph *graph, double reach)
{
    return (float)((graph->size + reach) * (4 * SL_FLOAT_ERROR) +
                   sl_magnitude(graph->origin) * SL_NEAR_TIE + SL_FLOAT_TINY_LENGTH);
}

sl_target_bits sl_classify_in_graph(const sl_viewer *viewer, const sl_disc *const *targets,
                                    size_t count)
{
    assert(count <= SL_GRAPH_TARGETS);
    const sl_wall_graph *graph = viewer->graph;
    sl_vec position = sl_sub(viewer->position, graph->origin);
    sl_graph_targets floats = {
        .count = count,
        .viewer_x = (float)position.x,
        .viewer_y = (float)position.y,
        .margin = (float)viewer->margin,
    };
    uint64_t discs = 0;
    double furthest = 0;
    for (size_t i = 0; i < count; i++) {
        sl_vec offset = sl_sub(targets[i]->center, viewer->position);
        floats.x[i] = (float)offset.x;
        floats.y[i] = (float)offset.y;
        floats.radius[i] = (float)targets[i]->radius;
        furthest = sl_max(furthest, sl_magnitude(offset) + targets[i]->radius);
        discs |= (uint64_t)(targets[i]->flags & SL_IS_DISC) << i;
    }
    floats.error = error_within(graph, sl_magnitude(position) + furthest + viewer->margin);
    sl_spend(viewer->context, count * graph->floats.node_count / 4);
    sl_target_bits bits =
        SL_KERNELS(viewer->context, sl_graph_kernels)->classify(&graph->floats, &floats);
    return (sl_target_bits){bits.in_view & discs, bits.cut_off & discs};
}

static size_t find_edges(const sl_viewer *viewer, unsigned channel, sl_vec from, sl_vec to,
                         uint32_t found[SL_EDGE_ROOM])
{
    const sl_wall_graph *graph = viewer->graph;
    from = sl_sub(from, graph->origin);
    to = sl_sub(to, graph->origin);
    sl_graph_segment segment = {
        .from_x = (float)from.x,
        .from_y = (float)from.y,
        .to_x = (float)to.x,
        .to_y = (float)to.y,
        .error = error_within(graph, sl_max(sl_magnitude(from), sl_magnitude(to))),
        .channel = (int32_t)channel,
    };
    size_t count =
        SL_KERNELS(viewer->context, sl_graph_kernels)->find_edges(&graph->floats, &segment, found);
    sl_spend(viewer->context, 4 + 2 * count);
    return count;
}

static bool is_surely_clear(const sl_viewer *viewer, unsigned channel, sl_vec from, sl_vec to)
{
    uint32_t found[SL_EDGE_ROOM];
    return find_edges(viewer, channel, from, to, found) == 0;
}

/* A move by each of the two, as a share of its reach in the corridor's frame. */
typedef struct sidestep {
    sl_vec of_eye, of_spot;
} sidestep;

/* Those that most often reveal a target, in that order. */
static const sidestep SIDESTEPS[] = {
    {{0, 1}, {0, 1}},       {{0, -1}, {0, -1}},        {{0, 1}, {-0.7, -0.7}},
    {{0, -1}, {-0.7, 0.7}}, {{0.7, 0.7}, {-0.7, 0.7}}, {{0.7, -0.7}, {-0.7, -0.7}},
};

bool sl_shows_after_sidestep(const sl_viewer *viewer, const sl_disc *target)
{
    sl_vec along = sl_unit(sl_sub(target->center, viewer->position));
    for (size_t i = 0; i < sizeof SIDESTEPS / sizeof *SIDESTEPS; i++) {
        sl_vec eye =
            sl_advance(viewer->position, sl_rotate(SIDESTEPS[i].of_eye, along), viewer->margin);
        sl_vec spot = sl_advance(target->center, sl_rotate(SIDESTEPS[i].of_spot, along),
                                 viewer->margin + target->radius);
        if (is_surely_clear(viewer, SL_SIGHT, eye, spot) &&
            is_surely_clear(viewer, SL_MOTION, target->center, spot) &&
            is_surely_clear(viewer, SL_MOTION, viewer->position, eye)) {
            return true;
        }
    }
    return false;
}

void sl_walk_graph(const sl_viewer *viewer, unsigned channel, const sl_ray *ray,
                   sl_edge_visitor *visit, void *state)
{
    uint32_t found[SL_EDGE_ROOM];
    size_t count = find_edges(viewer, channel, ray->from, ray->to, found);
    for (size_t i = 0; i < count; i++) {
        visit(state, viewer->graph->edges[found[i]]);
    }
}
