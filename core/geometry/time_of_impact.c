/*
 * Computes times of impact in closed form: vertices against capsules if either shape has a radius,
 * and otherwise side by side.
 */
#include "geometry/time_of_impact.h"

#include <assert.h>

#include "geometry/contain.h"
#include "geometry/ray.h"
#include "geometry/tolerance.h"

int sl_compare_toi(const sl_toi *first, const sl_toi *second)
{
    if (fabs(first->distance - second->distance) > sl_max(first->tolerance, second->tolerance)) {
        return SL_COMPARE(first->distance, second->distance);
    }
    return fabs(first->priority - second->priority) > SL_NEAR_TIE
               ? SL_COMPARE(second->priority, first->priority)
               : 0;
}

static inline void offer(sl_toi *best, sl_toi toi)
{
    if (best->distance == INFINITY || sl_compare_toi(&toi, best) < 0) {
        *best = toi;
    }
}

/* With a radius on either side, the problem is a point that moves towards a capsule. */
typedef struct approach {
    sl_vec from, direction;
    sl_vec tail; /* the other end of the point's own edge */
    double length;
    double radius; /* of both together */
    double tolerance;
} approach;

static inline bool reaches_corner(const approach *mover, sl_vec corner, sl_toi *toi)
{
    sl_vec offset = sl_sub(corner, mover->from);
    double ahead = sl_dot(mover->direction, offset);
    double beside = sl_cross(mover->direction, offset);
    sl_vec closest = {sl_max(ahead - mover->length, 0), beside};
    if (ahead <= 0 || sl_magnitude(closest) >= mover->radius ||
        sl_length(closest) >= mover->radius - mover->tolerance) {
        return false;
    }
    double short_of = sl_min(sqrt((mover->radius - beside) * (mover->radius + beside)), ahead);
    sl_vec normal = sl_unit(sl_rotate((sl_vec){-short_of, -beside}, mover->direction));
    /* At a shallow angle, the face that goes on from a seam is reached a few tolerances later. */
    *toi = (sl_toi){ahead - short_of, 8 * mover->tolerance, SL_CORNER_PRIORITY, corner, normal};
    return true;
}

static inline bool reaches_face(const approach *mover, const sl_edge *face, sl_toi *toi)
{
    sl_vec along = sl_unit(sl_sub(face->b, face->a));
    double height = sl_cross(along, sl_sub(mover->from, face->a));
    double side = height;
    if (fabs(height) <= mover->tolerance) { /* on the face, the rest of the shape gives the side */
        side = face->boundary ? -1 : sl_cross(along, sl_sub(mover->tail, face->a));
    }
    /* The side is unpredictable, so there is no branch on it. Adding 0 makes -0 the left side. */
    sl_vec normal = sl_scale(sl_left(along), copysign(1, side + 0.0));
    double closing = -sl_dot(normal, mover->direction);
    if (closing <= 0) {
        return false;
    }
    /* Narrow the path to the part that is level with the face. */
    double enter = sl_max((fabs(height) - mover->radius) / closing, 0);
    double leave = mover->length;
    double drift = sl_dot(along, mover->direction);
    double to_a = sl_dot(sl_sub(face->a, mover->from), along) - mover->tolerance;
    double to_b = sl_dot(sl_sub(face->b, mover->from), along) + mover->tolerance;
    if (drift != 0) {
        enter = sl_max(enter, sl_min(to_a / drift, to_b / drift));
        leave = sl_min(leave, sl_max(to_a / drift, to_b / drift));
    } else if (to_a > 0 || to_b < 0) {
        return false;
    }
    bool sinks_in = fabs(height) - closing * leave < mover->radius - mover->tolerance;
    bool has_passed = fabs(height) - closing * enter < 0;
    if (enter > leave || !sinks_in || has_passed) {
        return false;
    }
    sl_vec center = sl_advance(mover->from, mover->direction, enter);
    *toi = (sl_toi){enter, mover->tolerance, SL_FACE_PRIORITY,
                    sl_closest_on_segment(face->a, face->b, center, NULL), normal};
    return true;
}

/* A radius as small as the rounding error could let the point through, so the exact ray is tested
 * too. */
static bool reaches_core(const approach *mover, const sl_edge *obstacle, sl_toi *toi)
{
    sl_ray ray = {mover->from, sl_advance(mover->from, mover->direction, mover->length), true};
    sl_edge core = {.a = obstacle->a, .b = obstacle->b};
    sl_ray_hit hit = {sl_vec_equal(ray.from, ray.to) ? SL_MISS : sl_ray_test_edge(&ray, &core), 0,
                      &core};
    if (hit.kind == SL_MISS) {
        return false;
    }
    hit.fraction = sl_ray_hit_fraction(&ray, &core, hit.kind);
    *toi = (sl_toi){sl_max(hit.fraction * mover->length - mover->radius, 0), mover->tolerance, 0,
                    sl_ray_hit_point(&ray, &hit), sl_ray_hit_normal(&ray, &hit)};
    return true;
}

/* The point that was found is on the obstacle's core. */
static inline void offer_on_surface(sl_toi *best, sl_toi toi, const sl_edge *obstacle)
{
    toi.point = sl_advance(toi.point, toi.normal, obstacle->radius);
    offer(best, toi);
}

static inline void sweep_vertex(const approach *mover, const sl_edge *obstacle, bool radius_is_lost,
                                sl_toi *best)
{
    sl_toi toi;
    if (reaches_corner(mover, obstacle->a, &toi)) {
        offer_on_surface(best, toi, obstacle);
    }
    bool has_face = !sl_vec_equal(obstacle->a, obstacle->b);
    if (has_face && reaches_corner(mover, obstacle->b, &toi)) {
        offer_on_surface(best, toi, obstacle);
    }
    if (has_face && reaches_face(mover, obstacle, &toi)) {
        offer_on_surface(best, toi, obstacle);
    }
    if (radius_is_lost && reaches_core(mover, obstacle, &toi)) {
        offer_on_surface(best, toi, obstacle);
    }
}

static void sweep_round(const sl_sweep *sweep, const sl_edge *part, const sl_edge *obstacle,
                        double tolerance, sl_toi *best)
{
    double radius = part->radius + obstacle->radius;
    bool radius_is_lost = radius < 16 * tolerance;
    approach mover = {part->a,       sweep->direction, part->b,
                      sweep->length, radius,           sl_min(tolerance, radius / 4)};
    sweep_vertex(&mover, obstacle, radius_is_lost, best);
    if (sl_vec_equal(part->a, part->b)) {
        return;
    }
    if (!part->boundary) {
        mover.from = part->b;
        mover.tail = part->a;
        sweep_vertex(&mover, obstacle, radius_is_lost, best);
    }
    /* Seen from the body, the obstacle's ends come the other way. */
    mover.direction = sl_negate(sweep->direction);
    const sl_vec ends[] = {obstacle->a, obstacle->b};
    for (size_t i = 0; i < 2; i++) {
        sl_toi toi;
        mover.from = ends[i];
        mover.tail = ends[1 - i];
        if (reaches_face(&mover, part, &toi)) {
            toi.normal = sl_negate(toi.normal);
            toi.point = sl_advance(ends[i], toi.normal, obstacle->radius);
            toi.priority = (SL_FACE_PRIORITY + SL_CORNER_PRIORITY) / 2;
            offer(best, toi);
        }
    }
}

/*
 * Without a radius, each side of the body that faces forward sweeps a lane. In a lane's frame x is
 * the distance ahead and y the distance across; the side runs from (0, 0) to `side`. The obstacle
 * is cut to the lane, and the nearer end of what is left is where they meet.
 *
 *         side o . . . . . . . . ./. . . .
 *     body    /     <-- gap -->  / obstacle
 *     (0, 0) o . . . . . . . . ./. . . . .  --> direction
 */
typedef struct swept_lane {
    sl_vec origin, direction;
    sl_vec side;
} swept_lane;

static sl_vec in_lane(const swept_lane *lane, sl_vec point)
{
    sl_vec offset = sl_sub(point, lane->origin);
    return (sl_vec){sl_dot(lane->direction, offset), sl_cross(lane->direction, offset)};
}

/*
 * Whether an obstacle that is in line with a corner of the body only grazes that corner. The corner
 * joins `before` and `after`, and `neighbor` is whichever of them is not the lane's own side.
 */
static bool is_flank(const sl_sweep *sweep, const sl_edge *before, const sl_edge *after,
                     const sl_edge *neighbor, double tolerance)
{
    bool faces_forward =
        sl_cross(sweep->direction, sl_sub(neighbor->b, neighbor->a)) > 2 * tolerance;
    if (!faces_forward && sl_cross_sign(before->a, before->b, after->a, after->b) >= 0) {
        return true;
    }
    sl_vec behind = sl_advance(after->a, sweep->direction, -sweep->size);
    return sl_heading_from(sweep->body, after->a, behind) != SL_HEADS_IN;
}

typedef struct lane_point {
    double gap;   /* how far the body goes before it is here */
    double place; /* along the obstacle: 0 or 1 at its ends, between them where it was cut */
    double across;
} lane_point;

/* One end of the part of the obstacle, from `a` to `b` in the lane's frame, within the lane. */
static lane_point clip_end(const swept_lane *lane, sl_vec a, sl_vec b, double place)
{
    sl_vec end = place == 0 ? a : b;
    double across = sl_clamp(end.y, 0, lane->side.y);
    if (across != end.y && a.y != b.y) {
        place = sl_clamp((across - a.y) / (b.y - a.y), 0, 1);
        end = sl_lerp(a, b, place);
    }
    return (lane_point){end.x - lane->side.x * (across / lane->side.y), place, across};
}

/* Whether, after moving `distance`, the whole body is in front of the line through `point`. */
static bool body_is_before(const sl_sweep *sweep, double distance, sl_vec point, sl_vec normal,
                           double tolerance)
{
    sl_vec start = sl_advance(point, sweep->direction, -distance);
    for (size_t i = 0; i < sweep->body.count; i++) {
        if (sl_dot(sl_sub(sweep->body.items[i].a, start), normal) < -4 * tolerance) {
            return false;
        }
    }
    return true;
}

/*
 * Whether an obstacle that is in the lane behind the body has left it by the time it is level with
 * the body. A long wall that the body slides along does that, when the direction is rounded.
 */
static bool only_skirts_lane(const swept_lane *lane, lane_point near, lane_point far,
                             double tolerance)
{
    double level = far.across + (near.across - far.across) * (far.gap / (far.gap - near.gap));
    return sl_max(level, far.across) <= tolerance ||
           sl_min(level, far.across) >= lane->side.y - tolerance;
}

static void sweep_lane(const sl_sweep *sweep, const swept_lane *lane, const sl_edge *part,
                       const sl_edge *obstacle, double tolerance, sl_toi *best)
{
    sl_vec a = in_lane(lane, obstacle->a);
    sl_vec b = in_lane(lane, obstacle->b);

    lane_point from_a = clip_end(lane, a, b, 0);
    lane_point from_b = clip_end(lane, a, b, 1);
    lane_point near = from_a.gap <= from_b.gap ? from_a : from_b;
    lane_point far = from_a.gap <= from_b.gap ? from_b : from_a;
    double slack = tolerance * sl_length(lane->side) / lane->side.y;
    bool is_behind = near.gap < -4 * slack &&
                     (far.gap <= 4 * slack || only_skirts_lane(lane, near, far, tolerance));
    if (is_behind || near.gap >= sweep->length - slack) {
        return;
    }
    double length = sl_distance(a, b);
    bool flush = far.gap - near.gap <= slack && fabs(far.place - near.place) * length > 4 * slack;
    double place = flush ? (near.place + far.place) / 2 : near.place;
    bool at_end = sl_min(place, 1 - place) * length <= 4 * slack;
    double lean = -sl_unit(sl_sub(b, a)).x; /* as for sl_ray_hit_lean */
    sl_toi toi = {
        .distance = sl_max(near.gap, 0),
        .tolerance = sl_min(slack, 8 * tolerance),
        .priority = at_end ? (place < 0.5 ? lean : -lean) : fabs(lean),
        .point = sl_lerp(obstacle->a, obstacle->b, place),
        .normal = sl_scale(sl_edge_outward(obstacle), b.y > a.y ? -1 : 1),
    };
    /* Corner to corner, either normal would do. The obstacle's is preferred, as it carries a body
     * over a seam. */
    if (fabs(b.y - a.y) <= tolerance ||
        (at_end && !body_is_before(sweep, near.gap, toi.point, toi.normal, slack))) {
        toi.normal = sl_negate(sl_edge_outward(part));
    }
    offer(best, toi);
}

static void sweep_ring(const sl_sweep *sweep, sl_edges ring, const sl_edge *obstacle,
                       double tolerance, sl_toi *best)
{
    for (size_t i = 0; i < ring.count; i++) {
        const sl_edge *part = &ring.items[i];
        swept_lane lane = {.origin = part->a, .direction = sweep->direction};
        lane.side = in_lane(&lane, part->b);
        double a = in_lane(&lane, obstacle->a).y;
        double b = in_lane(&lane, obstacle->b).y;
        double past_low = sl_max(a, b);
        double short_of_high = lane.side.y - sl_min(a, b);
        if (lane.side.y <= 2 * tolerance || sl_min(past_low, short_of_high) <= -2 * tolerance) {
            continue;
        }
        const sl_edge *before = &ring.items[(i + ring.count - 1) % ring.count];
        const sl_edge *after = &ring.items[(i + 1) % ring.count];
        if (!(past_low <= tolerance && is_flank(sweep, before, part, before, tolerance)) &&
            !(short_of_high <= tolerance && is_flank(sweep, part, after, after, tolerance))) {
            sweep_lane(sweep, &lane, part, obstacle, tolerance, best);
        }
    }
}

static void sweep_polygon(const sl_sweep *sweep, const sl_edge *obstacle, double tolerance,
                          sl_toi *best)
{
    sl_edges body = sweep->body;
    /* Against a wall so long that rounding dwarfs the body, every side would count as a graze. */
    sl_bounds bounds = sl_edges_bounds(body);
    tolerance = sl_min(tolerance, sl_bounds_extent(bounds) / 64);
    size_t start = 0;
    for (size_t i = 0; i < body.count; i++) {
        if (sl_vec_equal(body.items[i].b, body.items[start].a)) {
            sweep_ring(sweep, sl_edges_slice(body, start, i + 1 - start), obstacle, tolerance,
                       best);
            start = i + 1;
        }
    }
}

/* Inlining every step keeps the times of impact in registers. */
__attribute__((flatten)) bool sl_disc_time_of_impact(const sl_sweep *sweep, const sl_edge *obstacle,
                                                     sl_toi *toi)
{
    const sl_edge *disc = sweep->body.items;
    double tolerance = sl_tolerance(sl_max(sweep->size, sl_edge_magnitude(obstacle)));
    const approach mover = {
        disc->a,  sweep->direction, disc->a, sweep->length, disc->radius + obstacle->radius,
        tolerance};
    sl_toi best = {.distance = INFINITY};
    sweep_vertex(&mover, obstacle, false, &best);
    *toi = best;
    return best.distance < INFINITY;
}

bool sl_time_of_impact(const sl_sweep *sweep, const sl_edge *obstacle, sl_toi *toi)
{
    assert(sweep->body.count > 0 && sweep->length > 0);
    double tolerance = sl_tolerance(sl_max(sweep->size, sl_edge_magnitude(obstacle)));
    *toi = (sl_toi){.distance = INFINITY};
    if (sweep->body.items[0].radius + obstacle->radius == 0) {
        sweep_polygon(sweep, obstacle, tolerance, toi);
    } else {
        for (size_t i = 0; i < sweep->body.count; i++) {
            sweep_round(sweep, &sweep->body.items[i], obstacle, tolerance, toi);
        }
    }
    return toi->distance < INFINITY;
}
