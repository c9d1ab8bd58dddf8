/*
 * Computes the lower envelope of spans by merging, in O(n log n). See envelope_surface.c for spans.
 */
#include "sight/angular_envelope.h"

#include "geometry/tolerance.h"

/* In rounded arithmetic a target must be nearer by this share, so that it never shows through a
 * wall that it is pressed against. */
#define TARGET_HANDICAP (1 + SL_DIRECTION_ERROR)

typedef struct merger {
    sl_context *context;
    sl_vec eye;
    sl_spans *merged;
    size_t first_merged; /* spans before this belong to other envelopes */
} merger;

static void emit(const merger *merge, double start, double end, const sl_surface *surface)
{
    sl_spans *merged = merge->merged;
    size_t last = merged->count - 1;
    if (merged->count > merge->first_merged && merged->items[last].surface == surface &&
        merged->items[last].end == start) {
        merged->items[last].end = end;
    } else if (start < end) {
        SL_PUSH(merge->context, merged, (sl_span){start, end, surface});
    }
}

static bool is_straight_edge(const sl_surface *surface)
{
    return surface->kind == SL_FACE && surface->edge->radius == 0;
}

/* 1 if no part of the edge is behind the line of the other, -1 if no part is in front, else 0. */
static int stands_before(sl_vec eye, const sl_edge *edge, const sl_edge *other)
{
    int eye_side = sl_side(other->a, other->b, eye);
    int a_side = sl_side(other->a, other->b, edge->a) * eye_side;
    int b_side = sl_side(other->a, other->b, edge->b) * eye_side;
    if (a_side >= 0 && b_side >= 0) {
        return 1;
    }
    return a_side <= 0 && b_side <= 0 ? -1 : 0;
}

/* The surface that is nearer throughout, if an exact test can tell; otherwise NULL. */
static const sl_surface *surely_nearer(sl_vec eye, const sl_surface *first,
                                       const sl_surface *second)
{
    if (first->kind == SL_BLIND || second->kind == SL_BLIND) {
        return first->kind == SL_BLIND ? first : second;
    }
    if (!is_straight_edge(first) || !is_straight_edge(second)) {
        return NULL;
    }
    int order = stands_before(eye, first->edge, second->edge);
    if (order == 0) {
        order = -stands_before(eye, second->edge, first->edge);
    }
    if (order == 0) {
        return NULL;
    }
    return order > 0 ? first : second;
}

static void emit_nearer(const merger *merge, double start, double end, const sl_surface *first,
                        const sl_surface *second)
{
    /* Off centre, because symmetric scenes put points of tangency in the middle. */
    sl_vec direction = sl_bearing_direction(start + (end - start) * 0.4142);
    double handicap = first->is_target && !second->is_target ? TARGET_HANDICAP : 1;
    bool first_is_nearer =
        sl_surface_depth(first, direction) * handicap <= sl_surface_depth(second, direction);
    emit(merge, start, end, first_is_nearer ? first : second);
}

static void resolve(const merger *merge, double start, double end, const sl_surface *first,
                    const sl_surface *second)
{
    if (second->is_target && !first->is_target) { /* the first wins exact ties */
        const sl_surface *target = second;
        second = first;
        first = target;
    }
    const sl_surface *nearer = surely_nearer(merge->eye, first, second);
    if (nearer) {
        emit(merge, start, end, nearer);
        return;
    }
    sl_vec points[2];
    size_t count = sl_curves_cross(&first->curve, &second->curve, points);
    double cuts[2] = {count > 0 ? sl_bearing(points[0]) : end,
                      count > 1 ? sl_bearing(points[1]) : end};
    bool in_order = cuts[0] <= cuts[1];
    for (size_t i = 0; i < 2; i++) {
        double cut = cuts[in_order ? i : 1 - i];
        if (cut > start && cut < end) {
            emit_nearer(merge, start, cut, first, second);
            start = cut;
        }
    }
    emit_nearer(merge, start, end, first, second);
}

typedef struct span_run {
    const sl_span *next, *end;
} span_run;

static const sl_surface NO_SURFACE = {.kind = SL_BLIND};
static const sl_span NO_SPAN = {INFINITY, INFINITY, &NO_SURFACE};

static const sl_span *span_after(span_run *run, double bearing)
{
    while (run->next < run->end && run->next->end <= bearing) {
        run->next++;
    }
    return run->next < run->end ? run->next : &NO_SPAN;
}

static void merge_runs(const merger *merge, span_run first_run, span_run second_run)
{
    double at = 0;
    while (at < SL_FULL_TURN && sl_spend(merge->context, 3)) {
        const sl_span *first = span_after(&first_run, at);
        const sl_span *second = span_after(&second_run, at);
        bool in_first = first->start <= at;
        bool in_second = second->start <= at;
        double next =
            sl_min(in_first ? first->end : first->start, in_second ? second->end : second->start);
        if (in_first && in_second) {
            resolve(merge, at, next, first->surface, second->surface);
        } else if (in_first || in_second) {
            emit(merge, at, next, in_first ? first->surface : second->surface);
        }
        at = next;
    }
}

static span_run whole(sl_spans spans)
{
    return spans.count > 0 ? (span_run){spans.items, spans.items + spans.count} : (span_run){0};
}

sl_spans sl_merge_envelopes(sl_context *context, sl_vec eye, sl_spans first, sl_spans second)
{
    sl_spans merged = {0};
    merge_runs(&(merger){context, eye, &merged, 0}, whole(first), whole(second));
    return merged;
}

/* The longest run from `first` that is already an envelope. */
static span_run run_from(const sl_span *first, const sl_span *end)
{
    const sl_span *last = first;
    while (last < end && (last == first || last[-1].end <= last->start)) {
        last++;
    }
    return (span_run){first, last};
}

sl_spans sl_lower_envelope(sl_context *context, sl_vec eye, sl_spans spans)
{
    sl_spans merged = {0};
    while (spans.count > 0 && !sl_failed(context)) {
        span_run rest = whole(spans);
        if (run_from(rest.next, rest.end).end == rest.end) {
            return spans;
        }
        merged.count = 0;
        while (rest.next < rest.end) {
            span_run first = run_from(rest.next, rest.end);
            span_run second = run_from(first.end, rest.end);
            merge_runs(&(merger){context, eye, &merged, merged.count}, first, second);
            rest.next = second.end;
        }
        sl_spans spent = spans;
        spans = merged;
        merged = spent;
    }
    return (sl_spans){0};
}
