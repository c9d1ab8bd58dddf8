/* Expands arrivals in order of estimated cost, and drops those that another arrival beats. */
#include "navigation/search.h"

#include <float.h>
#include <string.h>

#include "base/prefetch.h"
#include "base/simd.h"
#include "navigation/dominance.h"
#include "navigation/inspection.h"

/* A toll, as a share of the search's size: far above a length's rounding, and far below notice. */
#define TOLL 0x1p-42

enum { FACES_GOAL = 1, WORK_PER_STEP = 12, WORK_PER_LINK = 3 };

static sl_waypoint waypoint_of(const sl_graph *graph, uint32_t node, sl_vec terminal,
                               sl_vec direction)
{
    return node == SL_TERMINAL
               ? (sl_waypoint){terminal, 0}
               : sl_waypoint_on(sl_arc_of(graph, node), sl_hand_of(node), direction);
}

sl_path_leg sl_leg_between(const sl_search *search, uint32_t from, uint32_t to, sl_vec point)
{
    const sl_graph *graph = search->graph;
    sl_vec start = search->plan.start;
    sl_vec direction = sl_tangent_between(sl_circle_of_node(graph, from, start),
                                          sl_circle_of_node(graph, to, point))
                           .direction;
    sl_waypoint first = waypoint_of(graph, from, start, direction);
    sl_waypoint last = waypoint_of(graph, to, point, direction);
    return search->plan.is_backward
               ? sl_path_leg_of(last, first, sl_negate(direction), graph->radius)
               : sl_path_leg_of(first, last, direction, graph->radius);
}

/* Gives every node of the graph an entry. False fails the call. */
static bool cover_nodes(sl_search *search)
{
    sl_indices *nodes = &search->nodes;
    size_t missing = sl_node_count(search->graph) - nodes->count;
    if (missing > 0 && sl_spend(search->graph->context, missing / 64) &&
        SL_RESERVE(search->graph->context, nodes, missing)) {
        memset(&nodes->items[nodes->count], 0, missing * sizeof *nodes->items);
        nodes->count += missing;
    }
    return !sl_failed(search->graph->context);
}

/* By the triangle inequality, the way to the goal is no shorter than this. */
static inline double landmark_bound(const sl_search *search, uint32_t node)
{
    const sl_atlas *atlas = search->graph->atlas;
    floats bounds = {0};
    for (size_t i = 0; i < SL_LANDMARKS; i += FLOAT_LANES) {
        floats own = load_floats(&atlas->distances[node / 2].to[i]);
        bounds = max_floats(bounds, max_floats(load_floats(&search->nearest.to[i]) - own,
                                               own - load_floats(&search->furthest.to[i])));
    }
    float bound = bounds[0];
    for (size_t lane = 1; lane < FLOAT_LANES; lane++) {
        bound = bounds[lane] > bound ? bounds[lane] : bound;
    }
    return bound - atlas->distance_error;
}

/* No more than what remains from anywhere on the node's arc. */
SL_ALWAYS_INLINE double estimate(const sl_search *search, uint32_t node)
{
    if (!search->plan.has_goal || node == SL_TERMINAL) {
        return 0;
    }
    const sl_arc *arc = sl_arc_of(search->graph, node);
    sl_vec offset = sl_sub(search->plan.goal, arc->center);
    double least = sqrt(sl_dot(offset, offset)) - arc->radius;
    return sl_max(least, search->uses_landmarks ? landmark_bound(search, node) : 0) *
           (1 - SL_NEAR_TIE);
}

bool sl_precedes(const sl_search *search, const sl_arrival *one, const sl_arrival *other)
{
    while (one->cost == other->cost) {
        sl_turning_circle first = sl_circle_of_node(search->graph, one->node, search->plan.goal);
        sl_turning_circle second = sl_circle_of_node(search->graph, other->node, search->plan.goal);
        if (first.center.x != second.center.x) {
            return first.center.x < second.center.x;
        }
        if (first.center.y != second.center.y) {
            return first.center.y < second.center.y;
        }
        if (first.radius != second.radius) {
            return first.radius < second.radius;
        }
        if (one->parent == SL_TERMINAL || other->parent == SL_TERMINAL) {
            return other->parent != SL_TERMINAL;
        }
        one = &search->arrivals.items[one->parent];
        other = &search->arrivals.items[other->parent];
    }
    return one->cost < other->cost;
}

/* Lists the arrival at its node, in place of those that it beats. */
static void admit(sl_search *search, uint32_t index)
{
    sl_arrival *arrivals = search->arrivals.items;
    sl_arrival *arrival = &arrivals[index];
    const sl_arc *arc = sl_arc_of(search->graph, arrival->node);
    uint32_t *entry = &search->nodes.items[arrival->node];
    arrival->is_admitted = true;
    arrival->next = *entry / 2;
    *entry = 2 * (index + 1) + (*entry & FACES_GOAL);
    for (uint32_t *link = &arrival->next; *link > 0 && sl_spend(search->graph->context, 1);) {
        sl_arrival *rival = &arrivals[*link - 1];
        rival->is_beaten = sl_beats(search, arc, arrival, rival, true);
        if (rival->is_beaten) {
            *link = rival->next;
        } else {
            link = &rival->next;
        }
    }
}

/* Returns false if the arrival is out of range, or the call has failed. */
SL_ALWAYS_INLINE bool enqueue(sl_search *search, const sl_arrival *arrival)
{
    sl_context *context = search->graph->context;
    double rest = estimate(search, arrival->node);
    if (arrival->length + rest > search->plan.range || !SL_RESERVE(context, &search->arrivals, 1)) {
        return false;
    }
    uint32_t index = (uint32_t)search->arrivals.count++;
    search->arrivals.items[index] = *arrival;
    double key = arrival->cost + rest;
    if (sl_queue_push(context, &search->open, key, index) &&
        arrival->node / 2 < search->graph->atlas_arcs) {
        __builtin_prefetch(search->graph->atlas->links[arrival->node].items);
    }
    return true;
}

/* A third of a toll at most comes from the salt, so a needless arc never pays. */
static double toll_of(const sl_search *search, uint32_t node)
{
    double salt = sl_arc_of(search->graph, node)->salt;
    return search->toll * (2.5 + (salt - 0.5) * (1 - 2 * (double)sl_hand_of(node)));
}

SL_ALWAYS_INLINE void follow_link(sl_search *search, uint32_t parent, const sl_arc *arc,
                                  const sl_link *link)
{
    const sl_arrival *from = &search->arrivals.items[parent];
    double turn = sl_turn_along(arc, from->place, link->departure);
    double length = sl_turn_length(arc, turn) + link->length;
    if (turn < 0 || from->length + length > search->plan.range) {
        return;
    }
    sl_arrival arrival = {from->cost + length + toll_of(search, link->to),
                          from->length + length,
                          link->arrival,
                          turn,
                          link->to,
                          .parent = parent};
    bool is_clear = !sl_has_loose_walls(search->graph);
    if (!sl_is_beaten(search, &arrival, is_clear) && enqueue(search, &arrival) && is_clear) {
        admit(search, (uint32_t)search->arrivals.count - 1);
    }
}

/* A path has no reason to turn at a gate, unless it goes round that gate's rail. */
static bool is_worth_visiting(const sl_search *search, uint32_t node)
{
    unsigned hands = sl_arc_of(search->graph, node)->gate_hands;
    sl_hand hand = sl_hand_of(search->plan.is_backward ? sl_reverse_node(node) : node);
    return hands == 0 || hands >> hand & 1;
}

/* Distances to landmarks are no bounds on paths that go round loose walls. */
static void drop_landmarks(sl_search *search)
{
    search->uses_landmarks = false;
    sl_context *context = search->graph->context;
    sl_heap parts[] = {search->open.near, search->open.far};
    search->open = (sl_queue){0};
    for (const sl_heap *part = parts; part < parts + 2; part++) {
        for (size_t i = 0; i < part->count && sl_spend(context, WORK_PER_LINK); i++) {
            const sl_arrival *arrival = &search->arrivals.items[part->items[i].number];
            sl_queue_push(context, &search->open, arrival->cost + estimate(search, arrival->node),
                          part->items[i].number);
        }
    }
}

static void follow_late_link(sl_search *search, uint32_t parent, const sl_late_link *late)
{
    if (search->uses_landmarks) { /* this step's inspection has added the first loose arcs */
        drop_landmarks(search);
    }
    if (is_worth_visiting(search, late->link.to)) {
        follow_link(search, parent, sl_arc_of(search->graph, late->from), &late->link);
    }
}

static void head_for_goal(sl_search *search, uint32_t parent)
{
    const sl_arrival *from = &search->arrivals.items[parent];
    const sl_arc *arc = sl_arc_of(search->graph, from->node);
    sl_hand hand = sl_hand_of(from->node);
    sl_tangent tangent;
    if (!sl_tangent_to_point(arc, hand, search->plan.goal, &tangent)) {
        return;
    }
    double turn = sl_turn_along(arc, from->place, sl_place_on_arc(arc, hand, tangent.direction));
    double length = sl_turn_length(arc, turn) + tangent.length;
    if (turn >= 0) {
        enqueue(search, &(sl_arrival){from->cost + length, from->length + length, .turn = turn,
                                      .node = SL_TERMINAL, .parent = parent});
    }
}

static void expand(sl_search *search, uint32_t index)
{
    sl_graph *graph = search->graph;
    uint32_t node = search->arrivals.items[index].node;
    const sl_arc *arc = sl_arc_of(graph, node);
    sl_link_slice links = sl_links_of(graph, node);
    if (!cover_nodes(search) || !sl_spend(graph->context, (uint64_t)WORK_PER_LINK * links.count)) {
        return;
    }
    sl_prefetch_bytes(links.items, links.count * sizeof(sl_link));
    double first = arc->is_whole ? -INFINITY : search->arrivals.items[index].place - SL_TURN_SLACK;
    for (size_t i = 0; i < links.count && links.items[i].departure >= first; i++) {
        follow_link(search, index, arc, &links.items[i]);
    }
    uint32_t late = graph->late_links.count > 0 ? sl_last_late_link(graph, node) : 0;
    for (; late > 0 && sl_spend(graph->context, WORK_PER_LINK);
         late = graph->late_links.items[late - 1].previous) {
        follow_late_link(search, index, &graph->late_links.items[late - 1]);
    }
    if (search->nodes.items[node] & FACES_GOAL) {
        head_for_goal(search, index);
    }
}

/* The length of the tangent between a point and the node's circle, whether or not its arc has it.
 */
static double tangent_length(const sl_graph *graph, uint32_t node, sl_vec point)
{
    const sl_arc *arc = sl_arc_of(graph, node);
    sl_vec offset = sl_sub(arc->center, point);
    return sqrt(sl_max(sl_dot(offset, offset) - arc->radius * arc->radius, 0));
}

/* `facing` is a node from which a tangent may reach the start. The path takes it backwards. */
static inline void leave_start(sl_search *search, uint32_t facing)
{
    uint32_t node = sl_reverse_node(facing);
    double length = tangent_length(search->graph, node, search->plan.start);
    enqueue(search, &(sl_arrival){length + toll_of(search, node), length, .node = node,
                                  .parent = SL_TERMINAL});
}

/* Takes in the arcs and links that loose walls have added to the graph. */
static void catch_up(sl_search *search)
{
    sl_graph *graph = search->graph;
    if (search->loose_arcs_seen == graph->loose_arcs.count || !cover_nodes(search)) {
        return;
    }
    if (search->uses_landmarks) {
        drop_landmarks(search);
    }
    while (search->loose_arcs_seen < graph->loose_arcs.count) {
        uint32_t arc = graph->loose_arcs.items[search->loose_arcs_seen++];
        for (uint32_t node = 2 * arc; node < 2 * arc + 2; node++) {
            search->nodes.items[node] |= search->plan.has_goal ? FACES_GOAL : 0;
            if (is_worth_visiting(search, sl_reverse_node(node))) {
                leave_start(search, node);
            }
        }
    }
    while (search->late_links_seen < graph->late_links.count) {
        const sl_late_link *late = &graph->late_links.items[search->late_links_seen++];
        for (uint32_t known = sl_first_arrival(search, late->from);
             known > 0 && sl_spend(graph->context, WORK_PER_LINK);
             known = search->arrivals.items[known - 1].next) {
            follow_late_link(search, known - 1, late);
        }
    }
}

bool sl_search_step(sl_search *search)
{
    catch_up(search);
    if (!sl_queue_refill(search->graph->context, &search->open) ||
        !sl_spend(search->graph->context, WORK_PER_STEP)) {
        return false;
    }
    const sl_arrival *best =
        search->found == SL_TERMINAL ? NULL : &search->arrivals.items[search->found];
    if (best && sl_is_clearly_less(search, best->cost, search->open.near.items[0].key)) {
        return false;
    }
    uint32_t index = sl_heap_pop(&search->open.near).number;
    sl_arrival *arrival = &search->arrivals.items[index];
    if (arrival->is_beaten || (!arrival->is_admitted && !sl_passes_inspection(search, arrival))) {
        return true;
    }
    if (arrival->node == SL_TERMINAL) {
        search->found = !best || sl_precedes(search, arrival, best) ? index : search->found;
        return true;
    }
    if (!arrival->is_admitted) {
        admit(search, index);
    }
    expand(search, index);
    return true;
}

static void bound_by_landmarks(sl_search *search, sl_indices facing)
{
    enum { VECTORS = SL_LANDMARKS / FLOAT_LANES };
    floats nearest[VECTORS];
    floats furthest[VECTORS];
    for (size_t i = 0; i < VECTORS; i++) {
        nearest[i] = splat(INFINITY);
        furthest[i] = splat(-INFINITY);
    }
    for (const uint32_t *node = facing.items; node < facing.items + facing.count; node++) {
        double length = tangent_length(search->graph, *node, search->plan.goal);
        floats least = splat((float)(length * (1 - 8 * FLT_EPSILON)));
        for (size_t i = 0; i < VECTORS; i++) {
            floats own =
                load_floats(&search->graph->atlas->distances[*node / 2].to[i * FLOAT_LANES]);
            nearest[i] = min_floats(nearest[i], own + least);
            furthest[i] = max_floats(furthest[i], own - least);
        }
    }
    memcpy(search->nearest.to, nearest, sizeof nearest);
    memcpy(search->furthest.to, furthest, sizeof furthest);
}

void sl_begin_search(sl_search *search, sl_graph *graph, const sl_search_plan *plan,
                     sl_indices facing_start, sl_indices facing_goal)
{
    enum { USUAL_ARRIVALS = 512 };
    sl_context *context = graph->context;
    double distance = plan->has_goal ? sl_distance(plan->start, plan->goal) : 0;
    *search = (sl_search){
        .graph = graph,
        .plan = *plan,
        .toll = (sl_magnitude(plan->start) + distance + 1) * TOLL,
        .uses_landmarks = facing_goal.count > 0 && sl_graph_is_as_prepared(graph),
        .found = SL_TERMINAL,
    };
    if (!plan->has_goal) { /* every arrival will be taken out, so none should wait unsorted */
        search->open.threshold = INFINITY;
    }
    if (!cover_nodes(search) || !SL_RESERVE(context, &search->arrivals, USUAL_ARRIVALS) ||
        !SL_RESERVE(context, &search->open.far, USUAL_ARRIVALS) ||
        !SL_RESERVE(context, &search->open.near, USUAL_ARRIVALS) ||
        !sl_spend(context, (uint64_t)WORK_PER_LINK * (facing_start.count + facing_goal.count))) {
        return;
    }
    for (size_t i = 0; i < facing_goal.count; i++) {
        search->nodes.items[facing_goal.items[i]] |= FACES_GOAL;
    }
    if (search->uses_landmarks) {
        bound_by_landmarks(search, facing_goal);
    }
    for (size_t i = 0; i < facing_start.count; i++) {
        leave_start(search, facing_start.items[i]);
    }
}
