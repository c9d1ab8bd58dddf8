/* sl_view: draws an observer's angular envelope as a polygon, and adds up its area. */
#include "geometry/check.h"
#include "geometry/tolerance.h"
#include "sight/observer.h"

/* More than any limit on work or memory allows, yet safe to convert to an integer. */
#define MAX_CHORDS (double)(SIZE_MAX >> 16)

typedef struct drawing {
    sl_context *context;
    sl_vec eye;
    double tolerance;
    SL_LIST(sl_vec) points;
    double area;
} drawing;

static bool coincide(const drawing *drawn, sl_vec a, sl_vec b)
{
    double size = sl_max(sl_magnitude(a), sl_magnitude(drawn->eye));
    return sl_magnitude(sl_sub(a, b)) <= sl_tolerance(size);
}

static void add_point(drawing *drawn, sl_vec point)
{
    size_t count = drawn->points.count;
    if (count == 0 || !coincide(drawn, drawn->points.items[count - 1], point)) {
        SL_PUSH(drawn->context, &drawn->points, point);
    }
}

/* Where a span ends at a wall's vertex, the vertex is used, so that it comes back unrounded. */
static sl_vec point_at(const drawing *drawn, const sl_surface *surface, double bearing)
{
    const sl_edge *edge = surface->edge;
    if (surface->kind == SL_FACE && edge->radius == 0) {
        const sl_vec ends[] = {edge->a, edge->b};
        for (size_t i = 0; i < 2; i++) {
            if (fmod(sl_bearing(sl_sub(ends[i], drawn->eye)) - bearing, SL_FULL_TURN) == 0) {
                return ends[i];
            }
        }
    }
    sl_vec direction = sl_bearing_direction(bearing);
    return sl_advance(drawn->eye, direction, sl_surface_depth(surface, direction));
}

/* A chord that spans an angle a strays r * (1 - cos(a / 2)) from its arc: under r * a^2 / 8. */
static void draw_arc(drawing *drawn, const sl_curve *circle, sl_vec start, double degrees)
{
    double radians = fabs(degrees) * SL_RADIANS_PER_DEGREE;
    double chords = ceil(sl_max(radians * sqrt(circle->radius / (8 * drawn->tolerance)), radians));
    size_t count = (size_t)sl_min(chords, MAX_CHORDS);
    sl_vec center = sl_add(drawn->eye, circle->origin);
    sl_vec spoke = sl_scale(sl_unit(sl_sub(start, center)), circle->radius);
    if (!sl_spend(drawn->context, 8 * count)) {
        return;
    }
    for (size_t i = 1; i < count && !sl_failed(drawn->context); i++) {
        sl_vec turn = sl_direction(degrees * (double)i / chords);
        add_point(drawn, sl_add(center, sl_rotate(spoke, turn)));
    }
}

static void draw_span(drawing *drawn, const sl_span *span)
{
    const sl_surface *surface = span->surface;
    const sl_curve *curve = &surface->curve;
    sl_vec start = point_at(drawn, surface, span->start);
    sl_vec end = point_at(drawn, surface, span->end);
    sl_vec first = sl_sub(start, drawn->eye);
    sl_vec second = sl_sub(end, drawn->eye);
    add_point(drawn, start);
    if (surface->kind == SL_RANGE_ARC) {
        double degrees = sl_span_degrees(span);
        drawn->area += curve->radius * curve->radius * degrees * SL_RADIANS_PER_DEGREE / 2;
        draw_arc(drawn, curve, start, degrees);
    } else {
        drawn->area += sl_cross(first, second) / 2;
    }
    if (surface->kind == SL_NEAR_ARC) {
        first = sl_sub(first, curve->origin);
        second = sl_sub(second, curve->origin);
        double twice_triangle = fabs(sl_cross(first, second));
        double degrees = sl_angle((sl_vec){sl_dot(first, second), twice_triangle});
        double twice_sector = curve->radius * curve->radius * degrees * SL_RADIANS_PER_DEGREE;
        drawn->area -= (twice_sector - twice_triangle) / 2;
        draw_arc(drawn, curve, start, -degrees);
    }
    add_point(drawn, end);
}

/* Drops the spans that are only rounding, and joins a face that the cut at bearing 0 divides. */
static sl_spans tidy(sl_spans envelope)
{
    size_t kept = 0;
    for (size_t i = 0; i < envelope.count; i++) {
        if (envelope.items[i].end - envelope.items[i].start > SL_NARROWEST_GAP) {
            envelope.items[kept++] = envelope.items[i];
        }
    }
    if (kept > 1 && envelope.items[0].surface->kind == SL_FACE &&
        envelope.items[0].surface == envelope.items[kept - 1].surface) {
        envelope.items[kept - 1].end = envelope.items[0].end;
        envelope.items++;
        kept--;
    }
    envelope.count = kept;
    return envelope;
}

static sl_region draw(sl_context *context, const sl_observer *observer, sl_spans envelope,
                      double tolerance)
{
    drawing drawn = {.context = context, .eye = observer->position, .tolerance = tolerance};
    for (size_t i = 0; i < envelope.count; i++) {
        draw_span(&drawn, &envelope.items[i]);
    }
    size_t count = drawn.points.count;
    if (count > 1 && coincide(&drawn, drawn.points.items[0], drawn.points.items[count - 1])) {
        count--;
    }
    if (count < 3) {
        return (sl_region){0};
    }
    return (sl_region){SL_KEEP(context, &drawn.points), count, sl_max(drawn.area, 0)};
}

static sl_region view(sl_context *context, const sl_scene *scene, const sl_entity *entity,
                      double tolerance)
{
    sl_observer observer = sl_make_observer(context, scene, entity);
    sl_swept_box swept = sl_swept_box_along(observer.position, observer.position, observer.range);
    sl_spans walls = sl_wall_envelope(
        context, &observer, sl_walls_near(context, scene, sl_sight_channel(scene), &swept));
    sl_spans envelope = sl_merge_envelopes(context, observer.position, walls,
                                           sl_limits_envelope(context, &observer, 0));
    return draw(context, &observer, tidy(envelope),
                tolerance > 0 ? tolerance : observer.range / 1000);
}

sl_status sl_view(sl_context *context, const sl_scene *scene, const sl_entity *observer,
                  double tolerance, sl_region *region)
{
    sl_arena_mark mark = sl_begin(context);
    if (observer->range == INFINITY) {
        sl_fail(context, SL_INVALID, "a view needs an observer with a range");
    } else if (sl_check_entity(context, observer) &&
               sl_check_amount(context, "tolerance", tolerance)) {
        *region = view(context, scene, observer, tolerance);
    }
    return sl_end(context, mark);
}
