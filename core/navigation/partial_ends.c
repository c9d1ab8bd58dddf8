/* Grows the edges near the goal into outlines, and finds where those face it or cross. */
#include "navigation/partial_ends.h"

#include "scene/walls.h"

typedef struct ring_survey {
    const sl_graph *graph;
    sl_vec start, goal;
    sl_range ring;
    sl_partial_ends *found;
} ring_survey;

/* An edge's outline lies on two circles and two lines. */
typedef struct outline {
    sl_vec ends[2];
    sl_vec normal;
    double reach;
} outline;

static outline outline_of(const sl_graph *graph, const sl_edge *edge)
{
    double margin = 16 * sl_clearance(edge->a, sl_edge_magnitude(edge) + graph->radius);
    return (outline){
        {edge->a, edge->b}, sl_edge_outward(edge), graph->radius + edge->radius + margin};
}

typedef SL_LIST(outline) outline_list;

static outline outline_of_rail(const sl_rail *rail)
{
    sl_arc gates[] = {sl_gate(rail, rail->edge->a), sl_gate(rail, rail->edge->b)};
    return (outline){
        {gates[0].center, gates[1].center}, sl_edge_outward(rail->edge), 2 * gates[0].radius};
}

static sl_vec point_of_side(const outline *shape, size_t side)
{
    return sl_advance(shape->ends[0], shape->normal, side ? shape->reach : -shape->reach);
}

static bool comes_within(const outline *shape, sl_vec point, double distance)
{
    double reach = shape->reach + distance;
    double most = reach * (1 + SL_NEAR_TIE) + sl_clearance(point, reach);
    return sl_square_distance_to_segment(point, shape->ends[0], shape->ends[1]) <= most * most;
}

/* A point just beyond the ring may tie with one within it. */
static double outer_limit(const ring_survey *survey)
{
    return survey->ring.high + sl_tie_at(survey->goal, survey->ring.high);
}

static void offer(ring_survey *survey, const outline *one, const outline *other, sl_vec point)
{
    double distance = sl_distance(point, survey->goal);
    if (distance >= survey->ring.low && distance < outer_limit(survey) &&
        comes_within(one, point, 0) && comes_within(other, point, 0)) {
        SL_PUSH(survey->graph->context, survey->found, (sl_partial_end){distance, point});
    }
}

static void offer_facing_points(ring_survey *survey, const outline *shape)
{
    for (size_t i = 0; i < 2; i++) {
        sl_vec end = shape->ends[i];
        sl_vec facing = sl_vec_equal(end, survey->goal) ? survey->start : survey->goal;
        offer(survey, shape, shape, sl_advance(end, sl_unit(sl_sub(facing, end)), shape->reach));
        double height = sl_dot(shape->normal, sl_sub(point_of_side(shape, i), survey->goal));
        offer(survey, shape, shape, sl_advance(survey->goal, shape->normal, height));
    }
}

/* Offers where a line crosses the circle at one end of the first outline. */
static void offer_chord(ring_survey *survey, const outline *one, const outline *other, sl_vec end,
                        sl_vec normal, double height)
{
    sl_vec points[2];
    if (sl_circle_meets_line(one->reach, normal, height, points)) {
        offer(survey, one, other, sl_add(end, points[0]));
        offer(survey, one, other, sl_add(end, points[1]));
    }
}

/* Each pair is met in both orders, so the first's lines need not be tried on the other's circles.
 */
static void offer_crossings(ring_survey *survey, const outline *one, const outline *other)
{
    for (size_t pair = 0; pair < 4; pair++) {
        sl_vec end = one->ends[pair / 2];
        sl_vec on_line = point_of_side(other, pair % 2);
        offer_chord(survey, one, other, end, other->normal,
                    sl_dot(other->normal, sl_sub(on_line, end)));
        sl_vec offset = sl_sub(other->ends[pair % 2], end);
        if (!sl_is_zero(offset)) {
            offer_chord(survey, one, other, end, sl_unit(offset),
                        sl_common_chord(one->reach, sl_length(offset), other->reach));
        }
        sl_vec from = point_of_side(one, pair / 2);
        sl_vec along = sl_left(one->normal);
        double slope = sl_dot(other->normal, along);
        if (slope != 0) {
            double distance = sl_dot(other->normal, sl_sub(on_line, from)) / slope;
            offer(survey, one, other, sl_advance(from, along, distance));
        }
    }
}

static void append_rail_outlines(const sl_graph *graph, const sl_edge *edge, outline_list *outlines)
{
    sl_rail lowest = sl_lowest_rail(edge, graph->radius);
    SL_PUSH(graph->context, outlines, outline_of_rail(&lowest));
    sl_spend(graph->context, graph->rails.count);
    for (size_t i = 0; i < graph->rails.count; i++) {
        const sl_rail *rail = &graph->rails.items[i];
        if (sl_vec_equal(rail->edge->a, edge->a) && sl_vec_equal(rail->edge->b, edge->b)) {
            SL_PUSH(graph->context, outlines, outline_of_rail(rail));
        }
    }
}

/* The outlines near a segment that also come within the ring. */
static outline_list outlines_near(const ring_survey *survey, sl_vec from, sl_vec to,
                                  double distance)
{
    const sl_graph *graph = survey->graph;
    distance += graph->radius + 64 * sl_clearance(from, sl_magnitude(to) + distance);
    sl_swept_box swept = sl_swept_box_along(from, to, distance);
    sl_edges edges = sl_walls_near(graph->context, graph->scene, graph->channel, &swept);
    outline_list outlines = {0};
    for (size_t i = 0; i < edges.count; i++) {
        SL_PUSH(graph->context, &outlines, outline_of(graph, &edges.items[i]));
        if (edges.items[i].one_way && graph->radius > 0) {
            append_rail_outlines(graph, &edges.items[i], &outlines);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < outlines.count; i++) {
        outlines.items[kept] = outlines.items[i];
        kept += comes_within(&outlines.items[i], survey->goal, outer_limit(survey));
    }
    outlines.count = kept;
    return outlines;
}

static void offer_all(ring_survey *survey)
{
    const sl_graph *graph = survey->graph;
    outline_list near = outlines_near(survey, survey->goal, survey->goal, outer_limit(survey));
    for (size_t i = 0; i < near.count && !sl_failed(graph->context); i++) {
        const outline *one = &near.items[i];
        offer_facing_points(survey, one);
        size_t capacity = survey->found->capacity;
        sl_arena_mark mark = sl_arena_save(&graph->context->scratch);
        outline_list others = outlines_near(survey, one->ends[0], one->ends[1], one->reach);
        for (size_t j = 0; j < others.count && sl_spend(graph->context, 32); j++) {
            offer_crossings(survey, one, &others.items[j]);
        }
        if (survey->found->capacity == capacity) { /* otherwise they lie past the mark */
            sl_arena_rewind(&graph->context->scratch, mark);
        }
    }
}

static int compare_ends(const void *a, const void *b)
{
    const sl_partial_end *first = a;
    const sl_partial_end *second = b;
    int order = SL_COMPARE(first->distance, second->distance);
    return order ? order : sl_compare_points(&first->point, &second->point);
}

void sl_list_partial_ends(const sl_graph *graph, sl_vec start, sl_vec goal, sl_range ring,
                          sl_partial_ends *ends)
{
    ends->count = 0;
    offer_all(&(ring_survey){graph, start, goal, ring, ends});
    sl_sort(ends->items, ends->count, sizeof *ends->items, compare_ends);
}
