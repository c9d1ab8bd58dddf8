/* Copies the walls into floats chain by chain, and grows a tree from each by the joints it has. */
#include "world/cull/wall_graph.h"

#include "scene/walls.h"
#include "world/cull/adjacent_edges.h"
#include "world/cull/occluders.h"

enum {
    EDGES_WORTH_A_PAIR = 4,
    MAX_CHAIN_EDGES = 64, /* a chain is read whole, so the index is quicker with a longer one */
};

typedef struct graph_builder {
    sl_context *context;
    sl_wall_graph *graph;
    uint32_t edge_count;
    sl_bounds bounds[SL_GRAPH_CHAINS];
    uint32_t loose[SL_GRAPH_CHAINS]; /* the chains that block sight and are in no tree yet */
    uint32_t loose_count;
} graph_builder;

static void add_edge(graph_builder *builder, const sl_edge *edge)
{
    sl_wall_graph *graph = builder->graph;
    sl_graph_edges *edges = &graph->floats.edges;
    sl_vec a = sl_sub(edge->a, graph->origin);
    sl_vec b = sl_sub(edge->b, graph->origin);
    sl_vec normal = sl_left(sl_unit(sl_sub(edge->b, edge->a)));
    uint32_t place = builder->edge_count++;
    graph->edges[place] = edge;
    edges->a_x[place] = (float)a.x;
    edges->a_y[place] = (float)a.y;
    edges->b_x[place] = (float)b.x;
    edges->b_y[place] = (float)b.y;
    edges->normal_x[place] = (float)normal.x;
    edges->normal_y[place] = (float)normal.y;
    edges->offset[place] = (float)sl_dot(normal, a);
}

/* Returns false if there is no room for another, or if it is too long. */
static bool add_chain(graph_builder *builder, sl_edges edges)
{
    sl_wall_graph *graph = builder->graph;
    sl_graph_chains *chains = &graph->floats.chains;
    if (chains->count == SL_GRAPH_CHAINS || edges.count > MAX_CHAIN_EDGES) {
        return false;
    }
    sl_bounds bounds = sl_no_bounds();
    for (size_t i = 0; i < edges.count; i++) {
        add_edge(builder, &edges.items[i]);
        bounds = sl_bounds_join(bounds, sl_edge_bounds(&edges.items[i]));
    }
    uint32_t chain = chains->count++;
    builder->bounds[chain] = bounds;
    chains->min_x[chain] = (float)(bounds.min.x - graph->origin.x);
    chains->min_y[chain] = (float)(bounds.min.y - graph->origin.y);
    chains->max_x[chain] = (float)(bounds.max.x - graph->origin.x);
    chains->max_y[chain] = (float)(bounds.max.y - graph->origin.y);
    chains->radius[chain] = (float)edges.items[0].radius;
    chains->blocks[chain] = edges.items[0].blocks;
    chains->starts[chain + 1] = builder->edge_count;
    if (edges.items[0].blocks & SL_SIGHT) {
        builder->loose[builder->loose_count++] = chain;
    }
    return true;
}

static bool add_chains(graph_builder *builder, const sl_scene *scene, sl_edges edges)
{
    size_t first = 0;
    for (size_t end = 1; end <= edges.count; end++) {
        if (end < edges.count && sl_are_joined(&edges.items[end - 1], &edges.items[end])) {
            continue;
        }
        if (sl_edge_blocks(scene, &edges.items[first], SL_SIGHT | SL_MOTION) &&
            !add_chain(builder, sl_edges_slice(edges, first, end - first))) {
            return false;
        }
        first = end;
    }
    return true;
}

static sl_graph_node node_of(const sl_wall_graph *graph, uint32_t chain)
{
    const sl_edge *edge = graph->edges[graph->floats.chains.starts[chain]];
    return (sl_graph_node){
        .chain = chain,
        .is_solid = (edge->blocks & SL_MOTION) && edge->radius == 0 && !edge->one_way,
        .is_ring = edge->boundary,
    };
}

/* Looks for a joint between the node's chain and its parent's, and notes it in the node. */
static bool attach(const graph_builder *builder, sl_graph_node *node, uint32_t parent_chain)
{
    const sl_wall_graph *graph = builder->graph;
    const uint32_t *starts = graph->floats.chains.starts;
    for (uint32_t i = starts[node->chain]; i < starts[node->chain + 1]; i++) {
        sl_bounds bounds = sl_edge_bounds(graph->edges[i]);
        if (!sl_bounds_intersect(bounds, builder->bounds[parent_chain])) {
            continue;
        }
        sl_spend(builder->context, starts[parent_chain + 1] - starts[parent_chain]);
        for (uint32_t j = starts[parent_chain]; j < starts[parent_chain + 1]; j++) {
            sl_joint joint = {0};
            if (sl_bounds_intersect(bounds, sl_edge_bounds(graph->edges[j])) &&
                sl_find_joint(graph->edges[i], graph->edges[j], &joint)) {
                node->edge = i;
                node->parent_edge = j;
                node->joint_x = (float)(joint.point.x - graph->origin.x);
                node->joint_y = (float)(joint.point.y - graph->origin.y);
                return true;
            }
        }
    }
    return false;
}

static void adopt_loose_chains(graph_builder *builder, uint32_t parent)
{
    sl_float_graph *floats = &builder->graph->floats;
    uint32_t parent_chain = floats->nodes[parent].chain;
    for (uint32_t i = builder->loose_count; i > 0; i--) {
        uint32_t chain = builder->loose[i - 1];
        if (!sl_bounds_intersect(builder->bounds[chain], builder->bounds[parent_chain])) {
            continue;
        }
        sl_graph_node node = node_of(builder->graph, chain);
        if (node.is_solid && attach(builder, &node, parent_chain)) {
            node.parent = parent;
            floats->nodes[floats->node_count++] = node;
            builder->loose[i - 1] = builder->loose[--builder->loose_count];
        }
    }
}

/* A breadth-first search, whose queue is the list of nodes. */
static void grow_trees(graph_builder *builder)
{
    sl_float_graph *floats = &builder->graph->floats;
    for (uint32_t next = 0; builder->loose_count > 0; next++) {
        if (next == floats->node_count) {
            floats->nodes[next] = node_of(builder->graph, builder->loose[--builder->loose_count]);
            floats->nodes[floats->node_count++].is_root = true;
        }
        if (floats->nodes[next].is_solid) {
            adopt_loose_chains(builder, next);
        }
    }
}

const sl_wall_graph *sl_build_wall_graph(sl_context *context, sl_meter meter, const sl_scene *scene,
                                         size_t pair_count)
{
    size_t edge_count = 0;
    for (uint32_t i = 0; i < scene->group_count; i++) {
        edge_count += scene->groups[i].set->grid.edges.count;
    }
    if (!SL_USES_WALL_GRAPHS || edge_count == 0 || edge_count > SL_GRAPH_EDGES ||
        edge_count / EDGES_WORTH_A_PAIR > pair_count || !sl_spend(context, 4 * edge_count)) {
        return NULL;
    }
    sl_wall_graph *graph = sl_shared_create(context, meter, sizeof *graph, 0, NULL);
    if (!graph) {
        return NULL;
    }
    sl_bounds bounds = sl_walls_bounds(scene);
    graph->origin = sl_bounds_center(bounds);
    graph->size = sl_bounds_extent(bounds);
    graph_builder builder = {.context = context, .graph = graph};
    for (uint32_t i = 0; i < scene->group_count; i++) {
        if (!add_chains(&builder, scene, scene->groups[i].set->grid.edges)) {
            sl_shared_release(graph);
            return NULL;
        }
    }
    grow_trees(&builder);
    return graph;
}
