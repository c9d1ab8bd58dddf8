/*
 * Checks a polygon's rings. Shamos and Hoey's plane sweep: the first two edges to cross are
 * neighbours on the sweep line before they do. The line also records the region between each two
 * edges, which shows where the holes lie and how each ring winds.
 */
#include "geometry/polygon_validate.h"

#include <stdio.h>

#include "geometry/predicates.h"
#include "geometry/sweep_line.h"

#define AT " at (%.15g, %.15g)"

/* A region is named by the ring around it, so the solid is the outer ring's. */
#define SOLID 0U
#define OUTSIDE UINT32_MAX

typedef struct event {
    sl_vec point;
    uint32_t before, vertex; /* the vertex before it in its ring, and its own */
} event;

/* An edge that touches the current point. */
typedef struct spoke {
    sl_active_edge *edge;
} spoke;

typedef SL_LIST(spoke) fan;

/* The first edge found where its ring cannot be, such as a hole outside the solid. */
typedef struct misplacement {
    bool found;
    sl_vec point;
    uint32_t ring, region;
} misplacement;

typedef struct validator {
    sl_context *context;
    sl_linked_rings *linked;
    sl_active_edge *spare; /* those that have left the line, linked by `above` */
    sl_sweep_line line;
    fan arriving, leaving; /* each from the lowest up */
    misplacement misplaced;
} validator;

typedef struct ring_name {
    char text[32];
} ring_name;

static ring_name name_of(const validator *state, uint32_t ring)
{
    ring_name name = {"the outline"};
    if (ring != SOLID) {
        size_t hole = state->linked->rings.items[ring].number - 1;
        (void)snprintf(name.text, sizeof name.text, "hole %zu", hole);
    }
    return name;
}

static bool refuse_edges(const validator *state, const sl_active_edge *a, const sl_active_edge *b,
                         const char *verb, sl_vec point)
{
    uint32_t earlier = a->ring < b->ring ? a->ring : b->ring;
    uint32_t later = a->ring < b->ring ? b->ring : a->ring;
    ring_name other = earlier == later ? (ring_name){"itself"} : name_of(state, earlier);
    return sl_fail(state->context, SL_INVALID,
                   "%s %s %s" AT
                   "; a polygon's edges may touch at points, but not cross or overlap",
                   name_of(state, later).text, verb, other.text, point.x, point.y);
}

static bool refuse_misplacement(const validator *state)
{
    const misplacement *bad = &state->misplaced;
    ring_name name = name_of(state, bad->ring);
    if (bad->region == bad->ring || bad->region == SOLID || bad->ring == SOLID) {
        return sl_fail(state->context, SL_INVALID,
                       "%s crosses an edge at a vertex, and is inside out" AT, name.text,
                       bad->point.x, bad->point.y);
    }
    return sl_fail(state->context, SL_INVALID, "%s is %s %s" AT "; a hole must lie in the solid",
                   name.text, bad->region == OUTSIDE ? "outside" : "inside",
                   name_of(state, bad->region == OUTSIDE ? SOLID : bad->region).text, bad->point.x,
                   bad->point.y);
}

static int compare_events(const void *first, const void *second)
{
    const event *a = first;
    const event *b = second;
    int order = sl_compare_points(&a->point, &b->point);
    return order ? order : SL_COMPARE(a->vertex, b->vertex);
}

/* Positive when `a` leaves their common start above `b`. */
static int compare_slopes(const sl_active_edge *a, const sl_active_edge *b)
{
    return sl_side(b->start, b->end, a->end);
}

static int compare_spokes(const void *first, const void *second)
{
    const sl_active_edge *a = ((const spoke *)first)->edge;
    const sl_active_edge *b = ((const spoke *)second)->edge;
    int order = compare_slopes(a, b);
    return order ? order : SL_COMPARE(a->ring, b->ring);
}

/* Returns the vertices in the sweep's order. */
static event *list_events(const validator *state)
{
    const sl_ring_vertex *vertices = state->linked->vertices.items;
    size_t count = state->linked->vertices.count;
    event *events = SL_SCRATCH(state->context, event, count);
    if (!events) {
        return NULL;
    }
    for (uint32_t before = 0; before < count; before++) {
        uint32_t vertex = vertices[before].next;
        events[vertex] = (event){vertices[vertex].point, before, vertex};
    }
    sl_sort(events, count, sizeof *events, compare_events);
    return events;
}

/* Links the current point into the edge's ring. The edge keeps only its part beyond the point. */
static void split_edge(validator *state, sl_active_edge *edge)
{
    sl_linked_rings *linked = state->linked;
    if (!SL_RESERVE(state->context, &linked->vertices, 1)) {
        return;
    }
    sl_ring_vertex *vertices = linked->vertices.items;
    uint32_t added = (uint32_t)linked->vertices.count++;
    vertices[added] = (sl_ring_vertex){state->line.point, vertices[edge->vertex].next, edge->ring};
    vertices[edge->vertex].next = added;
    edge->start = state->line.point;
    if (edge->forward) {
        edge->vertex = added;
    }
}

/* Takes the edges that reach the current point off the line. At most one may pass through the
 * point. */
static bool gather_arriving(validator *state)
{
    sl_active_edge *passing = NULL;
    sl_active_edge *edge = NULL;
    while ((edge = sl_sweep_line_take(&state->line))) {
        SL_PUSH(state->context, &state->arriving, (spoke){edge});
        if (sl_vec_equal(edge->end, state->line.point)) {
            continue;
        }
        if (passing) {
            return refuse_edges(state, passing, edge, "crosses", state->line.point);
        }
        passing = edge;
        split_edge(state, edge);
        SL_PUSH(state->context, &state->leaving, (spoke){edge});
    }
    return !sl_failed(state->context);
}

/* Gathers the edge between the current point and `end`, unless the line has passed it already. */
static void gather_if_leaving(validator *state, uint32_t vertex, sl_vec end, bool forward)
{
    if (sl_compare_points(&state->line.point, &end) > 0) {
        return;
    }
    sl_active_edge *edge = state->spare;
    if (edge) {
        state->spare = edge->above;
    } else if (!(edge = SL_SCRATCH(state->context, sl_active_edge, 1))) {
        return;
    }
    *edge = (sl_active_edge){.start = state->line.point,
                             .end = end,
                             .ring = state->linked->vertices.items[vertex].ring,
                             .vertex = vertex,
                             .forward = forward};
    SL_PUSH(state->context, &state->leaving, (spoke){edge});
}

/* Reuse keeps the sweep's memory to the edges that the line crosses at once. */
static void recycle_ended(validator *state)
{
    for (size_t i = 0; i < state->arriving.count; i++) {
        sl_active_edge *edge = state->arriving.items[i].edge;
        if (sl_vec_equal(edge->end, state->line.point)) {
            edge->above = state->spare;
            state->spare = edge;
        }
    }
}

static bool sort_leaving(validator *state)
{
    spoke *spokes = state->leaving.items;
    sl_sort(spokes, state->leaving.count, sizeof *spokes, compare_spokes);
    for (size_t i = 1; i < state->leaving.count; i++) {
        if (compare_slopes(spokes[i - 1].edge, spokes[i].edge) == 0) {
            return refuse_edges(state, spokes[i - 1].edge, spokes[i].edge, "runs along",
                                state->line.point);
        }
    }
    return true;
}

/* The edges in order round the current point, and whether the ring runs away from it on each. */
static const sl_active_edge *edge_around(const validator *state, size_t place, bool *outward)
{
    size_t leaving = state->leaving.count;
    size_t total = leaving + state->arriving.count;
    const sl_active_edge *edge = place < leaving ? state->leaving.items[place].edge
                                                 : state->arriving.items[total - 1 - place].edge;
    *outward = edge->forward == (place < leaving);
    return edge;
}

/* Round a point where a ring only touches itself, its edges run in and out by turns. */
static bool check_self_contact(const validator *state)
{
    size_t total = state->leaving.count + state->arriving.count;
    for (size_t place = 0; total > 2 && place < total; place++) {
        bool a_outward = false;
        bool b_outward = false;
        const sl_active_edge *a = edge_around(state, place, &a_outward);
        const sl_active_edge *b = edge_around(state, (place + 1) % total, &b_outward);
        if (a->ring == b->ring && a_outward == b_outward) {
            return refuse_edges(state, a, b, "crosses", state->line.point);
        }
    }
    return true;
}

static bool check_neighbours(const validator *state, const sl_active_edge *a,
                             const sl_active_edge *b)
{
    if (!a || !b || sl_vec_equal(a->end, b->end) ||
        !sl_bounds_intersect(sl_bounds_of(a->start, a->end), sl_bounds_of(b->start, b->end)) ||
        sl_intersect_segments(a->start, a->end, b->start, b->end) != SL_OVERLAPPING) {
        return true;
    }
    double before = fabs(sl_accurate_cross(b->start, b->end, b->start, a->start));
    double after = fabs(sl_accurate_cross(b->start, b->end, b->start, a->end));
    double share = before > 0 ? before / (before + after) : 0;
    return refuse_edges(state, a, b, "crosses", sl_lerp(a->start, a->end, share));
}

/*
 * Works out the region above an edge from the one below it. A misfit is only noted, because the
 * usual cause is a crossing further on, and that is the better thing to report.
 */
static void cross_edge(validator *state, sl_active_edge *edge, uint32_t region_below)
{
    uint32_t around = edge->ring == SOLID ? OUTSIDE : SOLID;
    edge->region_above = region_below == around ? edge->ring : around;

    sl_linked_ring *ring = &state->linked->rings.items[edge->ring];
    int winding = (edge->region_above == SOLID) == edge->forward ? 1 : -1;
    if (ring->winding == 0) {
        ring->winding = winding;
    }
    bool fits = (region_below == around || region_below == edge->ring) && ring->winding == winding;
    if (!fits && !state->misplaced.found) {
        state->misplaced = (misplacement){true, state->line.point, edge->ring, region_below};
    }
}

static bool add_leaving(validator *state)
{
    sl_sweep_line *line = &state->line;
    if (state->leaving.count > 0 &&
        !check_neighbours(state, line->lower, state->leaving.items[0].edge)) {
        return false;
    }
    for (size_t i = 0; i < state->leaving.count; i++) {
        sl_active_edge *edge = state->leaving.items[i].edge;
        cross_edge(state, edge, line->lower ? line->lower->region_above : OUTSIDE);
        sl_sweep_line_add(line, edge);
    }
    return check_neighbours(state, line->lower, line->upper);
}

/* Handles the `count` vertices at one point. */
static bool pass_point(validator *state, const event *events, size_t count)
{
    recycle_ended(state);
    state->arriving.count = 0;
    state->leaving.count = 0;
    sl_sweep_line_advance(&state->line, events[0].point);
    const sl_ring_vertex *vertices = state->linked->vertices.items;
    for (size_t i = 0; i < count; i++) {
        uint32_t before = events[i].before;
        uint32_t vertex = events[i].vertex;
        gather_if_leaving(state, before, vertices[before].point, false);
        gather_if_leaving(state, vertex, vertices[vertices[vertex].next].point, true);
    }
    return gather_arriving(state) && sort_leaving(state) && check_self_contact(state) &&
           add_leaving(state);
}

bool sl_validate_rings(sl_context *context, sl_linked_rings *linked)
{
    validator state = {.context = context, .linked = linked, .line = {.context = context}};
    size_t count = linked->vertices.count;
    const event *events = list_events(&state);
    if (!events) {
        return false;
    }
    for (size_t first = 0, last = 0; first < count; first = last) {
        while (last < count && sl_vec_equal(events[last].point, events[first].point)) {
            last++;
        }
        if (!pass_point(&state, &events[first], last - first)) {
            return false;
        }
    }
    return !state.misplaced.found || refuse_misplacement(&state);
}
