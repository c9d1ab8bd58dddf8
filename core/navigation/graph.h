/*
 * The tangent graph of one scene as it stands, for the length of one call. It takes what it can
 * from an atlas, and works out the rest when a search first asks for it.
 *
 * The corners of a loose wall join the graph only once that wall has stopped a path. A path that is
 * shortest among some of the walls, and clear of them all, is the shortest among them all.
 * They also join where they might settle a tie, as they would if they were fixed.
 */
#ifndef SL_NAVIGATION_GRAPH_H
#define SL_NAVIGATION_GRAPH_H

#include "navigation/fault.h"
#include "navigation/roadmap.h"

/* A link into or out of a loose wall's arc. */
typedef struct sl_late_link {
    sl_link link;
    uint32_t from;
    uint32_t previous; /* 1 more than the index of that node's previous one, or 0 */
} sl_late_link;

/* What the call has worked out about a node. */
typedef struct sl_node_notes {
    sl_link_slice links;
    bool has_links;
    uint32_t last_late_link; /* 1 more than its index, or 0 */
} sl_node_notes;

typedef struct sl_graph {
    sl_context *context;
    const sl_scene *scene;
    unsigned channel;
    double radius;
    sl_roadmap *roadmap;
    sl_roadmap *revision; /* if not NULL, it serves in the roadmap's place */
    sl_indices
        missing_walls; /* the slots of the roadmap's fixed walls that the scene masks, in order */
    const sl_wall_group *group; /* the roadmap's, or NULL if that is of the whole scene */
    sl_wall_tree fixed, loose;  /* the roadmap's, with the scene's mask */
    uint32_t loose_groups;      /* a bit for each other group that blocks the channel */
    /* If the distance is not 0, the loose edges that lie further than that from the point are left
     * out. */
    sl_vec focus;
    double focus_distance;
    uint64_t work_at_start;

    const sl_atlas *atlas; /* or NULL */
    uint32_t atlas_arcs;   /* the count of its arcs, which come first */
    /* Where fixed walls are gone, the atlas is out of date. These are NULL if it is not. */
    bool *stale_pieces, *stale_nodes;
    sl_edge_pointers missing_edges; /* fixed ones that are gone, but have marked nothing yet */

    /* All from here on is worked out by searches. */
    SL_LIST(const sl_arc *) own_arcs;
    sl_span *piece_arcs;     /* of the pieces that were worked out; see arcs_of_piece */
    sl_indices note_of_node; /* 1 more than an index of `notes`, or 0; it may be short */
    SL_LIST(sl_node_notes) notes;
    sl_indices loose_arcs;
    sl_edge_pointers loose_edges; /* those that have joined */
    SL_LIST(sl_late_link) late_links;

    bool has_gates;  /* a one-way edge has joined, and the disc has a radius */
    bool is_relaxed; /* which rule of rail.h applies */
    sl_rails rails;  /* all but each edge's lowest */
    sl_faults banned;

    sl_scanner scanner;
    sl_links found_links;
    sl_edge_pointers found_edges;
} sl_graph;

/* Links longer than `horizon` may be left out. Close the graph even if this fails the call. */
bool sl_open_graph(sl_graph *graph, sl_context *context, const sl_scene *scene, unsigned channel,
                   double radius, double horizon);
void sl_close_graph(sl_graph *graph);

/* Drops all that searches have added. Done to a copy of a graph, it leaves the original whole. */
void sl_forget_searches(sl_graph *graph);

static inline sl_roadmap *sl_roadmap_in_use(const sl_graph *graph)
{
    return graph->revision ? graph->revision : graph->roadmap;
}

static inline uint32_t sl_node_count(const sl_graph *graph)
{
    return 2 * (graph->atlas_arcs + (uint32_t)graph->own_arcs.count);
}

static inline const sl_arc *sl_arc_of(const sl_graph *graph, uint32_t node)
{
    uint32_t arc = node / 2;
    return arc < graph->atlas_arcs ? &graph->atlas->arcs[arc]
                                   : graph->own_arcs.items[arc - graph->atlas_arcs];
}

/* Whether the graph has no more than its atlas does, so that the atlas's distances are bounds. */
static inline bool sl_graph_is_as_prepared(const sl_graph *graph)
{
    return graph->atlas && !graph->stale_nodes && graph->loose_arcs.count == 0;
}

static inline bool sl_has_loose_walls(const sl_graph *graph)
{
    return graph->loose.piece_count > 0 || graph->loose_groups != 0;
}

/* Whether the scene's walls are exactly those that the atlas was made for. */
static inline bool sl_atlas_has_all_walls(const sl_graph *graph)
{
    return graph->atlas && !graph->fixed.mask && !sl_has_loose_walls(graph);
}

static inline bool sl_is_in_focus(const sl_graph *graph, const sl_edge *edge)
{
    double reach = graph->focus_distance + edge->radius;
    return graph->focus_distance == 0 ||
           sl_square_distance_to_segment(graph->focus, edge->a, edge->b) <= reach * reach;
}

/* The node's links, but for the late ones. */
sl_link_slice sl_links_of(sl_graph *graph, uint32_t node);

/* 1 more than the index of the node's last late link, or 0. */
uint32_t sl_last_late_link(const sl_graph *graph, uint32_t node);

/* The nodes of fixed walls from which a tangent may reach the point, in scratch memory or the
 * atlas. */
sl_indices sl_nodes_facing(sl_graph *graph, sl_vec point);

/* Adds the arcs at the edge's ends, and their links, unless it has them. */
void sl_add_loose_edge(sl_graph *graph, const sl_edge *edge);

/* Adds the rail, its gates and its edge, unless it has them. */
void sl_add_rail(sl_graph *graph, sl_rail rail);

#endif
