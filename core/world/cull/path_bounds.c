/* Bounds each station of a bundle by a box, and each leg by a convex hull around two boxes. */
#include "world/cull/path_bounds.h"

#include "geometry/intersect.h"

/* The points that lie in both a box and a disc. */
typedef struct station {
    sl_bounds box;
    sl_vec center;
    double radius;
} station;

static sl_vec corner_of(sl_bounds box, sl_vec towards)
{
    return (sl_vec){towards.x > 0 ? box.max.x : box.min.x, towards.y > 0 ? box.max.y : box.min.y};
}

static const sl_vec DIAGONALS[4] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

void sl_corridor_corners(const sl_corridor *corridor, sl_bounds box, sl_vec corners[4])
{
    for (size_t i = 0; i < 4; i++) {
        corners[i] = sl_from_corridor(
            corridor, corner_of(sl_bounds_grow(box, corridor->slack), DIAGONALS[i]));
    }
}

static bool is_empty(sl_bounds box)
{
    return box.min.x > box.max.x || box.min.y > box.max.y;
}

/* Shrinks the box around its part in the disc. Returns false if there is no such part. */
static bool tighten(station *place)
{
    sl_bounds box = place->box;
    sl_vec gap = {sl_clamp(place->center.x, box.min.x, box.max.x) - place->center.x,
                  sl_clamp(place->center.y, box.min.y, box.max.y) - place->center.y};
    sl_vec half = {sl_half_chord(place->radius, gap.y), sl_half_chord(place->radius, gap.x)};
    place->box = sl_bounds_common(
        box, (sl_bounds){sl_sub(place->center, half), sl_add(place->center, half)});
    return sl_length(gap) <= place->radius && !is_empty(place->box);
}

/* How far the station can reach along a unit vector. */
static double support(const station *place, sl_vec direction)
{
    return sl_min(sl_dot(corner_of(place->box, direction), direction),
                  sl_dot(place->center, direction) + place->radius);
}

static void wrap(const station *from, const station *to, sl_hull *hull)
{
    hull->bounds = sl_bounds_join(from->box, to->box);
    hull->cut_count = 0;
    for (size_t i = 0; i < 4; i++) {
        sl_vec corner = DIAGONALS[i];
        sl_vec side = sl_sub(corner_of(to->box, corner), corner_of(from->box, corner));
        if (side.x * side.y * corner.x * corner.y < 0) {
            sl_vec normal = sl_unit((sl_vec){corner.x * fabs(side.y), corner.y * fabs(side.x)});
            hull->normals[hull->cut_count] = normal;
            hull->limits[hull->cut_count++] = sl_max(support(from, normal), support(to, normal));
        }
    }
}

bool sl_hull_may_meet(const sl_hull *hull, sl_vec a, sl_vec b, double slack)
{
    sl_bounds bounds = sl_bounds_grow(hull->bounds, slack);
    if (!sl_bounds_intersect(bounds, sl_bounds_of(a, b))) {
        return false;
    }
    /* Clips the segment to each cut in turn; what is left must still meet the box. */
    double enter = 0;
    double leave = 1;
    for (size_t i = 0; i < hull->cut_count; i++) {
        double a_beyond = sl_dot(hull->normals[i], a) - hull->limits[i] - slack;
        double b_beyond = sl_dot(hull->normals[i], b) - hull->limits[i] - slack;
        if (a_beyond > 0 && b_beyond > 0) {
            return false;
        }
        if (a_beyond > 0) {
            enter = sl_max(enter, a_beyond / (a_beyond - b_beyond));
        } else if (b_beyond > 0) {
            leave = sl_min(leave, a_beyond / (a_beyond - b_beyond));
        }
    }
    sl_vec normal = sl_left(sl_sub(b, a));
    return enter <= leave &&
           sl_bounds_intersect(bounds, sl_bounds_of(sl_lerp(a, b, enter), sl_lerp(a, b, leave))) &&
           sl_dot(normal, sl_sub(corner_of(bounds, normal), a)) >= 0 &&
           sl_dot(normal, sl_sub(corner_of(bounds, sl_negate(normal)), a)) <= 0;
}

bool sl_hull_may_hold(const sl_hull *hull, sl_vec point, double slack)
{
    bool holds = sl_bounds_contain(sl_bounds_grow(hull->bounds, slack), point);
    for (size_t i = 0; holds && i < hull->cut_count; i++) {
        holds = sl_dot(hull->normals[i], point) <= hull->limits[i] + slack;
    }
    return holds;
}

static sl_bounds shifted(sl_bounds box, sl_vec by)
{
    return (sl_bounds){sl_add(box.min, by), sl_add(box.max, by)};
}

/*
 * Bounds the target's position after its move, given the spot. A shape other than a disc need not
 * contain its position, so its paths may instead go back to where the spot began, and on from there
 * within the shape.
 */
static bool find_body(const sl_corridor *corridor, sl_bounds spot, station *body)
{
    sl_vec position = {corridor->length, 0};
    sl_bounds box = {sl_sub(spot.min, corridor->extent.max),
                     sl_sub(spot.max, corridor->extent.min)};
    *body = (station){box, position, corridor->margin + corridor->slack};
    if (!tighten(body)) {
        return false;
    }
    if (!corridor->is_disc) {
        body->box = sl_bounds_join(body->box, shifted(corridor->extent, position));
        body->radius = INFINITY;
    }
    return true;
}

static station point_station(sl_vec point)
{
    return (station){{point, point}, point, 0};
}

bool sl_bundle_between(sl_context *context, const sl_corridor *corridor, sl_bounds eye,
                       sl_bounds spot, sl_bundle *bundle)
{
    sl_vec position = {corridor->length, 0};
    spot = sl_bounds_common(spot,
                            sl_bounds_grow(shifted(corridor->extent, position), corridor->margin));
    station places[SL_STATIONS] = {
        [SL_AT_VIEWER] = point_station((sl_vec){0, 0}),
        [SL_AT_EYE] = {eye, {0, 0}, corridor->margin},
        [SL_AT_SPOT] = {spot, position, corridor->margin + corridor->reach},
        [SL_AT_TARGET] = point_station(sl_to_corridor(corridor, corridor->anchor)),
    };
    if (!tighten(&places[SL_AT_EYE]) || !tighten(&places[SL_AT_SPOT]) ||
        !find_body(corridor, places[SL_AT_SPOT].box, &places[SL_AT_BODY])) {
        return false;
    }
    for (size_t i = 0; i < SL_STATIONS; i++) {
        bundle->stations[i] = places[i].box;
        bundle->path[i] = sl_from_corridor(corridor, sl_bounds_center(places[i].box));
    }
    bundle->path[SL_AT_TARGET] = corridor->anchor;
    for (size_t i = 0; i < SL_LEGS; i++) {
        wrap(&places[i], &places[i + 1], &bundle->legs[i]);
    }
    double gap =
        corridor->is_disc
            ? 0
            : sl_closest_on_edges(context, corridor->body, bundle->path[SL_AT_SPOT]).distance;
    bundle->ends_on_target = gap <= corridor->margin;
    spot = places[SL_AT_SPOT].box;
    return gap <= corridor->margin + sl_distance(spot.min, spot.max) / 2 + corridor->slack;
}
