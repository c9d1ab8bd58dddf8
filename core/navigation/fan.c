/* Keeps a fan as sectors of headings, which each wall splits and shortens. */
#include "navigation/fan.h"

#include <string.h>

#include "geometry/tolerance.h"

/*
 * Seen from the circle, a segment's ends may be in the other order than seen from its centre, by up
 * to a quarter turn. Its shadow then seems to be wider than this pseudo-angle, and is left out.
 */
#define WIDEST_SHADOW 2.9

/* In its own frame every fan turns left around the origin, and starts along +x. */
static sl_vec in_frame(const sl_fan *fan, sl_vec vector)
{
    return (sl_vec){sl_dot(fan->axis, vector),
                    sl_cross(fan->axis, vector) * copysign(1, fan->circle.radius)};
}

static sl_vec point_in_frame(const sl_fan *fan, sl_vec point)
{
    return in_frame(fan, sl_sub(point, fan->circle.center));
}

/* The heading of the tangent that has a point of the frame `aside` to its left. */
static inline double heading_past(const sl_fan *fan, sl_vec point, double aside)
{
    double shift = aside - fabs(fan->circle.radius);
    double length = sqrt(sl_max(sl_dot(point, point) - shift * shift, 0));
    return sl_pseudo_angle(sl_advance(sl_scale(point, length), sl_left(point), -shift));
}

/* Numbers that are not negative are in the order of their bits, which compare much sooner. */
static inline int64_t bits_of(const double *number)
{
    int64_t bits = 0;
    memcpy(&bits, number, sizeof bits);
    return bits;
}

static size_t sector_at(const sl_fan *fan, double heading)
{
    const sl_fan_sector *first = fan->sectors.items;
    for (size_t count = fan->sectors.count - 1; count > 1; count -= count / 2) {
        const sl_fan_sector *middle = &first[count / 2];
        first = bits_of(&middle->start) <= bits_of(&heading) ? middle : first;
    }
    return (size_t)(first - fan->sectors.items);
}

bool sl_open_fan(sl_context *context, sl_fan *fan, sl_turning_circle circle, sl_vec first,
                 const sl_vec *last, double depth)
{
    enum { USUAL_SECTORS = 64 };
    fan->circle = circle;
    fan->axis = first;
    fan->sectors.count = 0;
    SL_PUSH(context, &fan->sectors, (sl_fan_sector){0, depth, NULL});
    if (last) {
        double end = sl_pseudo_angle(in_frame(fan, *last));
        SL_PUSH(context, &fan->sectors, (sl_fan_sector){end, -1, NULL});
    }
    SL_PUSH(context, &fan->sectors, (sl_fan_sector){INFINITY, -1, NULL});
    return SL_RESERVE(context, &fan->sectors, USUAL_SECTORS);
}

/* There must be room for one more. */
static void split_sector(sl_fan *fan, size_t index, double heading)
{
    sl_fan_sector *sector = &fan->sectors.items[index];
    memmove(sector + 1, sector, (fan->sectors.count++ - index) * sizeof *sector);
    sector[1].start = heading;
}

static void remove_sector(sl_fan *fan, size_t index)
{
    sl_fan_sector *sector = &fan->sectors.items[index];
    memmove(sector, sector + 1, (--fan->sectors.count - index) * sizeof *sector);
}

/* Applies `limit` to the headings from its start to `end`. */
static void shorten(sl_context *context, sl_fan *fan, sl_fan_sector limit, double end)
{
    if (limit.start >= end || !SL_RESERVE(context, &fan->sectors, 2) ||
        !sl_spend(context, 4 + fan->sectors.count / 16)) {
        return;
    }
    sl_fan_sector *sectors = fan->sectors.items;
    for (size_t i = sector_at(fan, limit.start); sectors[i].start < end; i++) {
        if (sectors[i].depth <= limit.depth) {
            continue;
        }
        if (sectors[i].start < limit.start) {
            split_sector(fan, i++, limit.start);
        }
        if (sectors[i + 1].start > end) {
            split_sector(fan, i, end);
        }
        sectors[i].depth = limit.depth;
        sectors[i].edge = limit.edge;
        if (i > 0 && sectors[i - 1].edge == limit.edge && sectors[i - 1].depth == limit.depth) {
            remove_sector(fan, i--);
        }
    }
}

/* A round end counts as far as it stays outside the circle. */
static inline double reach_of_end(sl_vec end, double own, double radius)
{
    bool is_outside = sl_dot(end, end) > (own + radius) * (own + radius);
    return is_outside ? radius : sl_clamp(sl_length(end) - own, 0, radius);
}

/* The ends are in the fan's frame, and the segment between them stays outside its circle. */
static void occlude_outside(sl_context *context, sl_fan *fan, sl_vec a, sl_vec b, double radius,
                            const sl_edge *edge)
{
    sl_vec ends[] = {a, b};
    bool a_is_first = sl_cross(a, b) >= 0;
    sl_vec first = ends[!a_is_first];
    sl_vec last = ends[a_is_first];
    double own = fabs(fan->circle.radius);
    double start = heading_past(fan, first, reach_of_end(first, own, radius));
    double end = heading_past(fan, last, -reach_of_end(last, own, radius));
    double inner = sl_max(own - radius, 0);
    double depth = sqrt(sl_max(sl_max(sl_dot(a, a), sl_dot(b, b)) - inner * inner, 0));
    sl_fan_sector limit = {start, depth + (depth + own) * SL_NEAR_TIE, edge};
    if (end < start && end - start + SL_FULL_PSEUDO_ANGLE < WIDEST_SHADOW) { /* across the axis */
        shorten(context, fan, limit, INFINITY);
        limit.start = 0;
        shorten(context, fan, limit, end);
    } else if (end - start < WIDEST_SHADOW) {
        shorten(context, fan, limit, end);
    }
}

void sl_fan_occlude(sl_context *context, sl_fan *fan, sl_vec a, sl_vec b, double radius,
                    const sl_edge *edge)
{
    a = point_in_frame(fan, a);
    b = point_in_frame(fan, b);
    double own = fabs(fan->circle.radius);
    sl_vec along = sl_sub(b, a);
    double square = sl_dot(along, along);
    double aside = sl_cross(a, along);
    double inside = own * own * square - aside * aside;
    if (inside <= 0) {
        if (square > 0 || sl_length(a) > own) {
            occlude_outside(context, fan, a, b, radius, edge);
        }
        return;
    }
    /* The segment's line passes through the circle, between these shares of the segment. */
    double enter = (-sl_dot(a, along) - sqrt(inside)) / square;
    double leave = (-sl_dot(a, along) + sqrt(inside)) / square;
    if (enter > 0) {
        occlude_outside(context, fan, a, sl_lerp(a, b, sl_min(enter, 1)), radius, edge);
    }
    if (leave < 1) {
        occlude_outside(context, fan, sl_lerp(a, b, sl_max(leave, 0)), b, radius, edge);
    }
}

static bool is_deeper_between(const sl_fan *fan, double start, double end, double depth)
{
    for (const sl_fan_sector *sector = &fan->sectors.items[sector_at(fan, start)];
         sector->start <= end; sector++) {
        if (sector->depth >= depth) {
            return true;
        }
    }
    return false;
}

/* A tangent is a ray from the centre, moved aside by the circle's radius. So the box grows by that.
 */
void sl_find_window(const sl_fan *fan, sl_vec center, sl_vec half, sl_fan_window *window)
{
    double size = sl_magnitude(center) + sl_magnitude(fan->circle.center) + sl_magnitude(half);
    double growth = fabs(fan->circle.radius) + size * SL_DIRECTION_ERROR;
    center = sl_sub(center, fan->circle.center);
    half = sl_add(half, (sl_vec){growth, growth});
    sl_vec gap = {fabs(center.x) - half.x, fabs(center.y) - half.y};
    if (sl_max(gap.x, gap.y) <= 0) {
        *window = (sl_fan_window){0, SL_FULL_PSEUDO_ANGLE, 0};
        return;
    }
    /* The two corners on the box's silhouette, as if the box lay towards +x and +y. */
    sl_vec sign = {copysign(1, center.x), copysign(1, center.y)};
    sl_vec right = {fabs(center.x) + copysign(half.x, gap.y), gap.y};
    sl_vec left = {gap.x, fabs(center.y) + copysign(half.y, gap.x)};
    double headings[] = {
        sl_pseudo_angle(in_frame(fan, (sl_vec){right.x * sign.x, right.y * sign.y})),
        sl_pseudo_angle(in_frame(fan, (sl_vec){left.x * sign.x, left.y * sign.y})),
    };
    bool is_mirrored = sign.x * sign.y * copysign(1, fan->circle.radius) < 0;
    gap = sl_scale(sl_add(gap, (sl_vec){fabs(gap.x), fabs(gap.y)}), 0.5); /* 0 if negative */
    *window =
        (sl_fan_window){headings[is_mirrored], headings[!is_mirrored], sqrt(sl_dot(gap, gap))};
}

bool sl_fan_meets_window(const sl_fan *fan, const sl_fan_window *window)
{
    if (window->start <= window->end) {
        return is_deeper_between(fan, window->start, window->end, window->depth);
    }
    return is_deeper_between(fan, 0, window->end, window->depth) ||
           is_deeper_between(fan, window->start, SL_FULL_PSEUDO_ANGLE, window->depth);
}

/* Whether the points are on opposite sides of the edge's line, and its ends on theirs. */
static bool crosses(const sl_edge *edge, sl_vec from, sl_vec to)
{
    return sl_side(edge->a, edge->b, from) * sl_side(edge->a, edge->b, to) < 0 &&
           sl_side(from, to, edge->a) * sl_side(from, to, edge->b) < 0;
}

bool sl_fan_allows(const sl_fan *fan, sl_tangent tangent, sl_vec end)
{
    double heading = sl_pseudo_angle(in_frame(fan, tangent.direction));
    const sl_fan_sector *sector = &fan->sectors.items[sector_at(fan, heading)];
    if (tangent.length > sector->depth) {
        return false;
    }
    return !sector->edge ||
           !crosses(sector->edge, sl_tangent_point(fan->circle, tangent.direction), end);
}
