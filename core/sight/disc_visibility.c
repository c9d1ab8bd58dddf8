/*
 * Subtracts shadows from a disc's angular width, and notices when rounding could change the answer.
 */
#include "sight/disc_visibility.h"

#include "geometry/tolerance.h"
#include "sight/silhouette.h"

/* A disc is tested here only if it, and its distances from the eye and the range, are this many
 * margins wide. Otherwise an error of one margin would be a large angle. */
enum { MIN_MARGINS = 1024 };

/* A narrower gap, in radians, could be an error of one margin, and is left to the exact test. */
#define MIN_SURE_GAP (MIN_MARGINS * SL_NEAR_TIE)

void sl_begin_disc_visibility(sl_disc_visibility *sight, sl_vec center, double radius, double range,
                              double size)
{
    double square = sl_dot(center, center);
    double distance = sqrt(square);
    double tangent_squared = square - radius * radius;
    sight->center = center;
    sight->radius = radius;
    sight->margin = (distance + radius) * SL_NEAR_TIE + size * (2 * SL_ROUNDING);
    sight->unsure = distance - radius < MIN_MARGINS * sight->margin ||
                    fabs(distance - radius - range) < MIN_MARGINS * sight->margin ||
                    radius < MIN_MARGINS * sight->margin;
    sight->may_hide_more = false;
    sight->gap_count = !sight->unsure && distance - radius < range;
    double half = radius / sqrt(tangent_squared);
    if (tangent_squared > range * range) { /* by the law of cosines, to where the range cuts it */
        double cosine = (tangent_squared + range * range) / (2 * distance * range);
        half = sqrt(sl_max(1 - cosine * cosine, 0)) / cosine;
    }
    sight->gaps[0] = (sl_range){-half, half};
}

static void remove_interval(sl_disc_visibility *sight, double low, double high)
{
    for (size_t i = sight->gap_count; i > 0; i--) {
        sl_range *gap = &sight->gaps[i - 1];
        sl_range below = {gap->low, sl_min(gap->high, low)};
        sl_range above = {sl_max(gap->low, high), gap->high};
        bool keeps_below = below.low < below.high;
        bool keeps_above = above.low < above.high;
        if (!keeps_below && !keeps_above) {
            *gap = sight->gaps[--sight->gap_count];
        } else if (!keeps_below || !keeps_above) {
            *gap = keeps_below ? below : above;
        } else if (sight->gap_count < SL_MAX_GAPS) {
            *gap = below;
            sight->gaps[sight->gap_count++] = above;
        } else {
            sight->unsure = true;
        }
    }
}

void sl_hide_wedge(sl_disc_visibility *sight, sl_vec first, sl_vec second)
{
    double first_ahead = sl_dot(sight->center, first);
    double second_ahead = sl_dot(sight->center, second);
    double low = first_ahead > 0 ? sl_cross(sight->center, first) / first_ahead : -INFINITY;
    double high = second_ahead > 0 ? sl_cross(sight->center, second) / second_ahead : INFINITY;
    if (low < high && (first_ahead > 0 || second_ahead > 0)) {
        remove_interval(sight, low, high);
    }
}

/* Whether a point on the disc's rim faces the eye. */
static bool is_on_near_side(const sl_disc_visibility *sight, sl_vec point)
{
    return sl_dot(sl_sub(point, sight->center), point) < 0;
}

void sl_hide_behind(sl_disc_visibility *sight, sl_vec a, sl_vec b)
{
    bool is_anticlockwise = sl_cross(a, b) > 0;
    sl_vec first = is_anticlockwise ? a : b;
    sl_vec second = is_anticlockwise ? b : a;
    sl_vec along = sl_sub(second, first);
    double length = sqrt(sl_dot(along, along));
    along = sl_scale(along, 1 / length);
    double margin = sight->margin + length * (2 * SL_ROUNDING);
    double behind = sl_cross(sl_sub(sight->center, first), along);
    double clearance = fabs(behind) - sight->radius;
    bool is_edge_on = !(sl_cross(first, along) > margin);
    if (is_edge_on || fabs(clearance) < margin) {
        bool has_no_width = is_edge_on && fabs(sl_cross(a, b)) < sl_dot(a, b) * SL_FORMULA_ERROR;
        sight->unsure |= !has_no_width;
    } else if (clearance > 0 && behind > 0) {
        sl_hide_wedge(sight, first, second);
    } else if (clearance < 0) {
        double foot = sl_dot(sl_sub(sight->center, first), along);
        double half = sqrt((sight->radius - behind) * (sight->radius + behind));
        sl_vec enters = sl_advance(first, along, foot - half);
        sl_vec leaves = sl_advance(first, along, foot + half);
        if (foot - half > 0 && is_on_near_side(sight, enters)) {
            sl_hide_wedge(sight, first, foot - half < length ? enters : second);
        }
        if (foot + half < length && is_on_near_side(sight, leaves)) {
            sl_hide_wedge(sight, foot + half > 0 ? leaves : first, second);
        }
    }
}

/* A wall that the disc does not reach into hides just what its silhouette does. */
void sl_hide_behind_round(sl_disc_visibility *sight, sl_vec a, sl_vec b, double radius)
{
    sl_silhouette silhouette;
    if (!sl_find_silhouette(a, b, radius, &silhouette)) {
        sight->unsure = true;
        return;
    }
    sl_hide_behind(sight, silhouette.first, silhouette.second);
    double distance = sl_distance(sl_closest_on_segment(a, b, sight->center, NULL), sight->center);
    double error = sight->margin + (sl_magnitude(a) + sl_magnitude(b)) * SL_ROUNDING;
    sight->may_hide_more |= distance < radius + sight->radius + error;
}

sl_answer sl_disc_is_visible(const sl_disc_visibility *sight)
{
    if (sight->unsure || (sight->may_hide_more && sight->gap_count > 0)) {
        return SL_UNSURE;
    }
    for (size_t i = 0; i < sight->gap_count; i++) {
        sl_range gap = sight->gaps[i];
        if (gap.high - gap.low > MIN_SURE_GAP * (1 + fabs(gap.low * gap.high))) {
            return SL_YES;
        }
    }
    return sight->gap_count == 0 ? SL_NO : SL_UNSURE;
}
